package dev.chandler.e2e.account;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Status;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.kinds.AllKinds;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** One object of each kind that an Account makes. A refused call ends a wait for them at once. */
record EveryKind(Team team) {
  private record Declared(String kind, String name, String fields) {}

  private static final List<Declared> ALL =
      List.of(
          new Declared("Bucket", "files", "lifecycle: [{expireOldVersionsAfterDays: 30}]"),
          new Declared("Queue", "jobs", "deadLetter: {maxReceiveCount: 5}"),
          new Declared("Topic", "news", ""),
          new Declared("Bucket", "copies", "objectLock: {}"),
          new Declared(
              "Bucket", "linked", "accessLogs: {bucket: copies}, replication: {bucket: copies}"),
          new Declared(
              "Queue", "inbox", "subscriptions: [{topic: news, raw: true}, {bucket: linked}]"),
          new Declared("Cache", "carts", "parameters: {maxmemory-policy: allkeys-lru}"),
          new Declared(
              "Database",
              "orders",
              "deletionProtection: false, monitoringIntervalSeconds: 60, iamAuthentication: true"),
          new Declared("LogicalDatabase", "invoices", "server: orders"),
          new Declared("DatabaseUser", "auditor", "database: invoices"),
          new Declared("KafkaCluster", "events", ""),
          new Declared("KafkaUser", "billing", "kafkaCluster: events"),
          new Declared(
              "Lakehouse", "default", "namespaces: {}, admins: {groups: [platform-admins]}"),
          new Declared("Catalog", "sales", ""),
          new Declared("Identity", "irsa", "delivery: WebIdentity"),
          new Declared("Identity", "agent", "delivery: PodIdentity"),
          new Declared(
              "Identity",
              "app",
              "delivery: Secret, access: [{bucket: files, level: ReadWrite}, {queue: jobs, level: Write}, {topic: news, level: Write}, {database: invoices, level: Read}]"));

  static int count() {
    return ALL.size();
  }

  void provision(String tags) {
    for (var it : ALL) {
      declare(it, tags);
    }
    ALL.forEach(this::awaitReady);
  }

  /** Restores the Database to the present second, and deletes the copy. */
  void restore() {
    var time = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    eventually().until(() -> Instant.now().isAfter(time.plusSeconds(2)));
    var copy =
        new Declared(
            "Database",
            "earlier",
            "deletionProtection: false, restore: {from: orders, time: '" + time + "'}");
    declare(copy, "{}");
    awaitReady(copy);
    delete(List.of(copy));
  }

  private void declare(Declared it, String tags) {
    var hasTags =
        AllKinds.OFFLINE.get(it.kind()).schema().at("/properties/spec/properties").has("tags");
    team.declare(
        it.kind(),
        it.name(),
        "{deletionPolicy: Delete, %s%s}"
            .formatted(hasTags ? "tags: " + tags + ", " : "", it.fields()));
  }

  private void awaitReady(Declared it) {
    var object =
        eventually()
            .failFast(this::assertNothingRefused)
            .until(
                team.object(it.kind(), it.name())::require,
                live -> live.currently(Status.READY) || live.currently(Status.STALLED));
    assertThat(object.currently(Status.READY)).as("%s: %s", it, object.status()).isTrue();
  }

  void delete() {
    delete(ALL);
  }

  private void delete(List<Declared> objects) {
    objects.forEach(it -> team.object(it.kind(), it.name()).delete());
    for (var it : objects) {
      eventually()
          .failFast(this::assertNothingRefused)
          .until(() -> team.object(it.kind(), it.name()).get() == null);
    }
    assertNothingRefused();
  }

  /** The provider overlooks some refusals, such as of a bucket's settings. */
  private void assertNothingRefused() {
    assertThat(team.rig().calls(""))
        .filteredOn(it -> it.path("caller").asText().contains("/chandler-account/"))
        .filteredOn(it -> it.path("status").asInt() == 403)
        .isEmpty();
  }
}
