package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Translator;
import java.util.List;

/** The translator of each kind that can adopt. */
public final class Translators {

  /** A resource goes to the first translator that takes it. */
  public static final List<Translator> ALL = List.of();

  private Translators() {}
}
