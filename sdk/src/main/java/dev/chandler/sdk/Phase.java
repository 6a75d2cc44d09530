package dev.chandler.sdk;

/** What a watch saw happen to an object. */
public enum Phase {
  /** The object was created, or it already existed when the watch began. */
  ADDED(Operation.CREATE),
  MODIFIED(Operation.UPDATE),
  DELETED(Operation.DELETE);

  private final Operation operation;

  Phase(Operation operation) {
    this.operation = operation;
  }

  /** Returns the operation that a rule must select in order to be called for this phase. */
  public Operation operation() {
    return operation;
  }
}
