package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Translator;
import dev.chandler.importers.kinds.servers.CacheTranslator;
import dev.chandler.importers.kinds.servers.DatabaseTranslator;
import dev.chandler.importers.kinds.servers.KafkaClusterTranslator;
import dev.chandler.importers.kinds.servers.KafkaUserTranslator;
import dev.chandler.importers.kinds.servers.SatelliteTranslator;
import java.util.List;

/** The translator of each kind that can adopt. */
public final class Translators {

  /** A resource goes to the first translator that takes it. */
  public static final List<Translator> ALL =
      List.of(
          new DatabaseTranslator(),
          new CacheTranslator(),
          new KafkaClusterTranslator(),
          new KafkaUserTranslator(),
          new SatelliteTranslator(),
          new TableTranslator(),
          new DomainTranslator(),
          new AuroraTranslator(),
          new StreamTranslator(),
          new RepositoryTranslator(),
          new SecretTranslator(),
          new KeyTranslator(),
          new LogGroupTranslator(),
          new DistributionTranslator(),
          new BucketTranslator(),
          new QueueTranslator(),
          new TopicTranslator(),
          // Roles come last, since another kind may have one among its parts.
          new IdentityTranslator());

  private Translators() {}
}
