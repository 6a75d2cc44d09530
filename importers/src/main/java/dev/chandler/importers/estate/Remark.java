package dev.chandler.importers.estate;

/** A message for the user about one place in the input. It never quotes a value that is secret. */
public record Remark(Kind kind, String place, String message) {

  /** The kinds of remark, most serious first. */
  public enum Kind {
    ERROR("error"),
    /** The resource stays with the tool that has it now. */
    STAYS("not moved"),
    /** A change that may break an app, and that the user must accept first. */
    HARM("may break"),
    TASK("to do"),
    CHANGE("changes"),
    /** A setting that is less safe than Chandler's default, and that adoption leaves as it is. */
    TIGHTEN("to tighten"),
    /** A setting that stays in the cloud, and that no manifest states. */
    OMISSION("not carried");

    private final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  @Override
  public String toString() {
    return kind.label + ": " + place + ": " + message;
  }
}
