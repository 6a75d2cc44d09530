package dev.chandler.cli.options;

import java.nio.file.Path;

/** What {@code ./chandler} tells the CLI about the checkout that it runs from. */
public final class Checkout {
  private Checkout() {}

  /** The conda environment with the pinned tools. */
  public static Path tools() {
    return property("chandler.tools");
  }

  public static Path file(String path) {
    return property("chandler.checkout").resolve(path);
  }

  private static Path property(String name) {
    var value = System.getProperty(name);
    if (value == null) {
      throw new CommandFailure("this needs the tools of a checkout. Run it through ./chandler");
    }
    return Path.of(value);
  }
}
