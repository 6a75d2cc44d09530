package dev.chandler.importers.qontract;

import dev.chandler.manifests.document.InputError;

/** Something that the user must know of one field. It never quotes a value that may be secret. */
record Remark(Kind kind, InputError about) {
  /** From the gravest down. */
  enum Kind {
    ERROR("error"),
    STAYS("not moved"),
    /** Keeps its entry from moving, unless the user accepts it. */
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
