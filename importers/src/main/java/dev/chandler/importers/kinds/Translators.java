package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Translator;
import java.util.List;

/** The translator of each kind that can adopt. */
public final class Translators {

  /** A resource goes to the first translator that takes it. */
  public static final List<Translator> ALL =
      List.of(
          new TableTranslator(),
          new DomainTranslator(),
          new AuroraTranslator(),
          new StreamTranslator(),
          new RepositoryTranslator(),
          new SecretTranslator(),
          new KeyTranslator(),
          new LogGroupTranslator(),
          new DistributionTranslator());

  private Translators() {}
}
