package dev.chandler.bench.preview;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Sets;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.operator.ledger.ClusterLedgers;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** All that previews could leave behind or damage, as lines of text under headings. */
record Inventory(ImmutableSetMultimap<String, String> lines) {
  /** The headings under which a preview has something while it exists. */
  static final Set<String> USED =
      Set.of(
          "buckets",
          "queues",
          "IAM",
          "databases",
          "database roles",
          "memberships",
          "Ledgers",
          "Secrets");

  static Inventory take(Cloud cloud, Platform platform) {
    var client = platform.tenant().client();
    var server = platform.server();
    var seed = platform.seed();
    return new Inventory(
        ImmutableSetMultimap.<String, String>builder()
            .putAll("buckets", cloud.buckets())
            .putAll("queues", cloud.queues())
            .putAll("IAM", cloud.rolesAndPolicies())
            .putAll(
                "databases",
                server.run(
                    "SELECT (datname, datdba::regrole, datallowconn, datacl)::text FROM pg_database"))
            .putAll(
                "database roles",
                server.run("SELECT (r, shobj_description(oid, 'pg_authid'))::text FROM pg_roles r"))
            .putAll(
                "memberships",
                server.run("SELECT (roleid::regrole, member::regrole)::text FROM pg_auth_members"))
            .putAll("seed", seed.run(Platform.CHECKSUM))
            .putAll(
                "seed",
                seed.run(
                    "SELECT (relname, relacl)::text FROM pg_class WHERE relnamespace = 'public'::regnamespace"))
            .putAll("Ledgers", ledgers(client))
            .putAll("Secrets", secrets(client))
            .putAll("ConfigMaps", configMaps(client))
            .build());
  }

  /** Compared once decrypted, since the same entry is sealed to other bytes at each write. */
  private static List<String> ledgers(KubernetesClient client) {
    var ledgers = ClusterLedgers.asAdministrator(client);
    return ledgers.list().stream()
        .flatMap(
            listed ->
                Json.read(Json.write(ledgers.open(listed.address()).entry()))
                    .propertyStream()
                    .map(
                        it ->
                            listed.address()
                                + " "
                                + it.getKey()
                                + " "
                                + Json.digest(it.getValue())))
        .toList();
  }

  private static List<String> secrets(KubernetesClient client) {
    return client.secrets().inNamespace(Api.NAMESPACE).list().getItems().stream()
        .map(
            it -> {
              var name = it.getMetadata().getName();
              return name.startsWith("ledger-") ? name : name + " " + Json.digest(it.getData());
            })
        .toList();
  }

  private static List<String> configMaps(KubernetesClient client) {
    return client.configMaps().inNamespace(Api.NAMESPACE).list().getItems().stream()
        .map(it -> it.getMetadata().getName() + " " + Json.digest(it.getData()))
        .toList();
  }

  /** Each line that has gone since an earlier inventory, and each that is new. */
  List<String> differencesFrom(Inventory before) {
    return Stream.concat(before.beyond(this, "gone"), beyond(before, "new")).toList();
  }

  boolean differsUnder(String heading, Inventory before) {
    return !lines.get(heading).equals(before.lines.get(heading));
  }

  private Stream<String> beyond(Inventory other, String word) {
    return Sets.difference(lines.entries(), other.lines.entries()).stream()
        .map(it -> it.getKey() + ", " + word + ": " + it.getValue());
  }
}
