package dev.chandler.sandbox.msk;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.api.Trees;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** Named sets of server properties. A change adds a revision, and no revision ever changes. */
final class Configurations {
  private record Revision(
      long revision, Instant creationTime, String description, String serverProperties) {}

  private record Configuration(
      String arn, String name, List<String> kafkaVersions, List<Revision> revisions) {
    ObjectNode describe() {
      return ((ObjectNode) Trees.of(this))
          .put("State", "ACTIVE")
          .put("CreationTime", revisions.getFirst().creationTime().toString())
          .put("Description", revisions.getLast().description())
          .set("LatestRevision", Trees.of(revisions.getLast()));
    }

    Revision revision(long number) {
      Errors.require(
          number >= 1 && number <= revisions.size(),
          "The configuration has no revision " + number + ".");
      return revisions.get((int) number - 1);
    }
  }

  private final Store<Configuration> store;
  private final Clusters clusters;
  private final InstantSource clock;

  Configurations(Path folder, Clusters clusters, InstantSource clock) {
    this.store = new Store<>(folder, Configuration.class);
    this.clusters = clusters;
    this.clock = clock;
  }

  JsonNode create(Scope scope, JsonNode input) {
    var name = input.path("Name").asText();
    var versions = Trees.strings(input.path("KafkaVersions"));
    versions.forEach(KafkaVersions::check);
    if (store.list(scope).stream().anyMatch(it -> it.name().equals(name))) {
      throw Errors.conflict("A resource with this name already exists.");
    }
    return revise(
        scope,
        new Configuration(
            Names.newArn(scope, "configuration", name), name, versions, new ArrayList<>()),
        input);
  }

  JsonNode update(Scope scope, JsonNode input) {
    return revise(scope, get(scope, input), input);
  }

  private JsonNode revise(Scope scope, Configuration configuration, JsonNode input) {
    var properties = input.path("ServerProperties").asText();
    ServerProperties.decode(properties);
    var revisions = configuration.revisions();
    revisions.add(
        new Revision(
            revisions.size() + 1L,
            clock.instant(),
            input.path("Description").asText(),
            properties));
    store.put(scope, configuration.arn(), configuration);
    return configuration.describe();
  }

  JsonNode describe(Scope scope, JsonNode input) {
    return get(scope, input).describe();
  }

  JsonNode describeRevision(Scope scope, JsonNode input) {
    var configuration = get(scope, input);
    var revision = configuration.revision(input.path("Revision").asLong());
    return ((ObjectNode) Trees.of(revision)).put("Arn", configuration.arn());
  }

  JsonNode list(Scope scope, JsonNode input) {
    return Page.byNextToken(
        input, "Configurations", store.list(scope).stream().map(Configuration::describe).toList());
  }

  JsonNode listRevisions(Scope scope, JsonNode input) {
    return Page.byNextToken(input, "Revisions", get(scope, input).revisions());
  }

  JsonNode delete(Scope scope, JsonNode input) {
    var arn = get(scope, input).arn();
    Errors.require(
        clusters.list(scope).stream()
            .noneMatch(it -> it.software().path("ConfigurationArn").asText().equals(arn)),
        "Configuration is in use by one or more clusters. Dissociate the configuration from the clusters.");
    store.remove(scope, arn);
    return Trees.object().put("Arn", arn).put("State", "DELETING");
  }

  /**
   * Applies a configuration revision to a cluster. The configuration must support the cluster's
   * Kafka version.
   *
   * @param wanted an {@code Arn} and a {@code Revision}
   */
  void apply(JsonNode wanted, Cluster cluster) {
    var configuration = get(cluster.scope(), wanted);
    var revision = configuration.revision(wanted.path("Revision").asLong());
    var versions = configuration.kafkaVersions();
    Errors.require(
        versions.isEmpty() || versions.contains(cluster.kafkaVersion()),
        "The configuration is for Apache Kafka "
            + versions
            + ", not "
            + cluster.kafkaVersion()
            + ".");
    cluster
        .software()
        .put("ConfigurationArn", configuration.arn())
        .put("ConfigurationRevision", revision.revision());
    cluster.serverProperties().clear();
    cluster.serverProperties().putAll(ServerProperties.decode(revision.serverProperties()));
  }

  /**
   * Finds a configuration. The provider recognizes a missing one by this exact code and message.
   */
  private Configuration get(Scope scope, JsonNode input) {
    return store
        .find(scope, input.path("Arn").asText())
        .orElseThrow(() -> Errors.badRequest("Configuration ARN does not exist."));
  }
}
