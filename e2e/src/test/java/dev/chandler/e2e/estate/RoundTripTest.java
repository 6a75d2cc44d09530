package dev.chandler.e2e.estate;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.kinds.AllKinds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code chandler export} writes, {@code chandler import terraform} reads back. */
class RoundTripTest {
  /**
   * These say where the resource is and how it came to the object, and a state has none of that.
   */
  private static final List<String> OF_ADOPTION =
      List.of("name", "region", "adopt", "deletionPolicy");

  private static final String SPECS =
      """
      Bucket logs {versioning: false, forceDestroy: true}
      Bucket copy {}
      Bucket files {tags: {team: shop}, accessLogs: {bucket: logs}, replication: {bucket: copy, prefix: keep/}, \
      lifecycle: [{prefix: tmp/, expireAfterDays: 7}, {tags: {tier: cold}, largerThanBytes: 200000, \
      transitions: [{afterDays: 30, storageClass: STANDARD_IA}], expireOldVersionsAfterDays: 90}], \
      cors: [{origins: ['https://shop.example'], methods: [GET], maxAgeSeconds: 60}], \
      statements: [{principals: ['999988887777'], actions: ['s3:GetObject', 's3:ListBucket'], prefix: out/}, \
      {effect: Deny, principals: ['*'], actions: ['s3:DeleteBucket']}]}
      Topic orders {overrides: {display_name: Orders}}
      Queue work {visibilityTimeoutSeconds: 90, deadLetter: {maxReceiveCount: 4}, overrides: {delay_seconds: 5}, \
      subscriptions: [{topic: orders, filter: {type: [paid]}, raw: true}]}
      Identity app {serviceAccount: web, delivery: WebIdentity, \
      access: [{bucket: files, prefix: in/, level: ReadWrite}, {queue: work, level: Read}, {topic: orders, level: Write}], \
      statements: [{actions: ['dynamodb:GetItem'], resources: ['*']}], \
      trust: [{principal: '999988887777', conditions: [{test: StringEquals, key: 'sts:ExternalId', values: [x1]}]}]}
      """;

  @Test
  void anExportImportsAsTheSpecsThatItHad(Team team, @TempDir Path folder) throws IOException {
    team.declareAccount(
        """
        clusters: [{name: sandbox, oidcIssuer: '%s'}], allowedPrincipals: [{principal: '999988887777', namespaces: {}}], \
        allowedStatements: [{actions: ['*'], resources: ['*'], namespaces: {}}]"""
            .formatted(team.rig().sandbox.oidcIssuer()));
    var objects = SPECS.lines().map(Splitter.on(' ').limit(3)::splitToList).toList();
    objects.forEach(
        it ->
            team.declare(
                it.get(0),
                it.get(1),
                "{account: " + team.namespace() + ", " + it.get(2).substring(1)));
    objects.forEach(it -> team.awaitReady(it.get(0), it.get(1)));
    for (var each : objects) {
      team.chandler(
              "",
              "export",
              each.get(0) + "/" + each.get(1),
              "--out=" + folder.resolve("out").resolve(each.get(1)))
          .ok();
    }
    String[] states;
    try (var files = Files.walk(folder.resolve("out"))) {
      states =
          files
              .map(Path::toString)
              .filter(it -> it.endsWith(".tfstate"))
              .sorted()
              .toArray(String[]::new);
    }

    var imported = Imported.from(team, folder.resolve("in"), states);

    assertThat(imported.read("report.txt")).doesNotContain("not carried", "not moved");
    assertThat(imported.manifests())
        .hasSameSizeAs(objects)
        .allSatisfy(
            it -> {
              var kind = AllKinds.OFFLINE.get(it.path("kind").asText());
              var original = team.object(kind.name(), it.at("/metadata/name").asText()).require();
              assertThat(settings(Json.convert(it.path("spec"), kind.specType())))
                  .isEqualTo(settings(original.getSpec()));
            });
  }

  /** The order of an Identity's access has no meaning, and a policy does not keep it. */
  private static JsonNode settings(Object spec) {
    var tree = Json.convert(spec, ObjectNode.class).remove(OF_ADOPTION);
    return tree.putPOJO("access", tree.path("access").valueStream().collect(toSet()));
  }
}
