package dev.chandler.core;

import java.util.function.Function;

/**
 * A named function that builds a step from the outputs of the earlier stages. The name is a key in
 * the Ledger.
 */
public record Stage(String name, Function<Outputs, Step> step, boolean isLink) {

  public Stage(String name, Function<Outputs, Step> step) {
    this(name, step, false);
  }

  /**
   * A stage that only connects the object to another. While it is unfinished the object is not
   * Ready, but the later stages run and the outputs are proven, so that the trouble of one link
   * reaches neither the other links nor the objects that use this one.
   */
  public static Stage link(String name, Step step) {
    return new Stage(name, _ -> step, true);
  }
}
