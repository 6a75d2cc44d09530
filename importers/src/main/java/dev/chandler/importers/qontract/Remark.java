package dev.chandler.importers.qontract;

import dev.chandler.manifests.document.InputError;

/** A message for the user about one field. It never quotes a value that may be secret. */
record Remark(Kind kind, InputError about) {
  /** The kinds of remark, most serious first. */
  enum Kind {
    ERROR("error"),
    STAYS("not moved"),
    /**
     * A change that may break an app. The entry does not move unless the user accepts such changes.
     */
    HARM("may break"),
    TASK("to do"),
    CHANGE("changes"),
    OMISSION("not carried");

    private final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  @Override
  public String toString() {
    return kind.label + ": " + about;
  }
}
