package dev.chandler.operator.kinds;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.DatabaseSpec;
import dev.chandler.aws.cache.CacheKind;
import dev.chandler.aws.database.DatabaseKind;
import dev.chandler.core.Json;
import dev.chandler.core.Password;
import dev.chandler.core.Problem;
import dev.chandler.manifests.KindType;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class SpecRulesTest {
  @Test
  void tenThousandGeneratedPasswordsSuitEveryService() {
    var random = new Random(1);
    var passwords = Stream.generate(() -> Password.generate(random)).limit(10_000).collect(toSet());

    assertThat(passwords)
        .hasSize(10_000)
        .allMatch(CacheKind.TOKEN::accepts)
        .allMatch(DatabaseKind.passwordForm(DatabaseSpec.Engine.mysql)::accepts)
        .as("three classes of character, as ElastiCache advises")
        .allMatch(
            it ->
                Stream.of("[A-Z]", "[a-z]", "[0-9]")
                    .allMatch(sort -> it.matches(".*" + sort + ".*")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Cache        | engine: redis, engineVersion: '8.0'                      | engineVersion
      Cache        | engineVersion: '8.0.1'                                   | engineVersion
      Cache        | tls: false, passwordSecret: s                            | passwordSecret
      Cache        | passwordSecret: s, rotateEvery: 1d                       | rotateEvery
      Cache        | clusterMode: false, shards: 2                            | clusterMode
      Cache        | shards: 2, parameters: {cluster-enabled: 'no'}           | parameters.cluster-enabled
      Cache        | parameterGroup: g, parameters: {a: b}                    | parameterGroup
      Cache        | maintenanceWindow: 'sun:23:30-mon:00:15'                 | maintenanceWindow
      Cache        | overrides: {snapshot_name: theirs}                       | overrides.snapshot_name
      Cache        | overrides: {log_delivery_configuration: [{log_typ: x}]}  | overrides.log_delivery_configuration[0].log_typ
      Cache        | secret: {template: {uri: x}}                             | secret.template.uri
      Cache        | secret: {name: s, keys: [db.host]}                       | secret.keys
      Database     | replicaOf: a                                             | replicaOf
      Database     | replicaOf: b, snapshot: s                                | snapshot
      Database     | engine: mysql, engineVersion: '8'                        | engineVersion
      Database     | monitoringIntervalSeconds: 7                             | monitoringIntervalSeconds
      Database     | storageGiB: 100, maxStorageGiB: 105                      | maxStorageGiB
      Database     | parameters: {rds.logical_replication: '1'}               | parameters.rds.logical_replication
      Database     | overrides: {publicly_accessible: true}                   | overrides.publicly_accessible
      Database     | overrides: {iops: many}                                  | overrides.iops
      KafkaCluster | transport: PLAINTEXT, authentication: [SCRAM, None]      | authentication
      KafkaCluster | transport: TLS_PLAINTEXT                                 | transport
      KafkaCluster | brokers: 5                                               | brokers
      KafkaCluster | logRetentionDays: 2                                      | logRetentionDays
      KafkaCluster | serverProperties: {a: "b\\nc=d"}                         | serverProperties.a
      LogicalDatabase | connectionLimit: 5                                    | server
          LogicalDatabase | server: s, serverSecret: t                            | serverSecret
          LogicalDatabase | server: s, cloneOf: a                                 | cloneOf
          LogicalDatabase | server: s, extensions: [Not One]                      | extensions[0]
          DatabaseUser | level: Read                                              | database
          DatabaseUser | database: d, passwordSecret: s, rotateEvery: 1d          | rotateEvery
          Database     | restore: {from: b, time: yesterday}                      | restore.time
          KafkaUser    | kafkaCluster: k, groups: ['*']                           | groups[0]
      KafkaUser    | kafkaCluster: k, name: chandler-admin                    | name
      Queue        | contentBasedDeduplication: true                          | contentBasedDeduplication
      Queue        | name: q.fifo, fifo: false                                | name
      Queue        | deadLetter: {queue: a}                                   | deadLetter.queue
      Topic        | contentBasedDeduplication: true                          | contentBasedDeduplication
      Topic        | name: t.fifo, fifo: false                                | name
      Topic        | overrides: {fifo_throughput_scope: Topic}                | overrides.fifo_throughput_scope
      Identity     | access: [{bucket: b, queue: q, level: Read}]             | access[0]
      Identity     | access: [{queue: q, prefix: p, level: Read}]             | access[0].prefix
      """)
  void aBadSpecIsRefusedByField(String kind, String fields, String field) {
    assertThat(problems(AllKinds.OFFLINE.get(kind), "a", fields)).containsExactly("spec." + field);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      small       | allow: []                              | metadata.name
      cache.small | defaults: {name: one}                  | spec.defaults.name
      cache.small | defaults: {deletionPolicy: Delete}     | spec.defaults.deletionPolicy
      cache.small | defaults: {replicas: 9}                | spec.defaults.replicas
      cache.small | defaults: {overrides: {provisioner: x}} | spec.defaults.overrides.provisioner
      cache.small | allow: [replicas, nodetype]            | spec.allow[1]
      """)
  void aBadPresetIsRefusedByField(String name, String fields, String field) {
    assertThat(problems(AllKinds.OFFLINE.get("Preset"), name, fields)).containsExactly(field);
  }

  private static <S> List<String> problems(KindType<S, ?> kind, String name, String fields) {
    var spec =
        Json.convert(
            new Load(LoadSettings.builder().build()).loadFromString("{" + fields + "}"),
            kind.specType());
    return kind.logic().problems(name, spec).stream().map(Problem::field).toList();
  }
}
