package dev.chandler.core;

/** A change, and the means to make exactly that change. Closing it frees what it holds. */
public interface Plan extends AutoCloseable {
  Change change();

  /** Makes the change, if there is one, and returns the step's outputs. */
  Outputs apply();

  @Override
  default void close() {}

  static Plan nothing(Outputs outputs) {
    return new Plan() {
      @Override
      public Change change() {
        return Change.NONE;
      }

      @Override
      public Outputs apply() {
        return outputs;
      }
    };
  }
}
