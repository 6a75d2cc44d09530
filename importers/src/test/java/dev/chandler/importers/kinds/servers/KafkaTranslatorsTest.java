package dev.chandler.importers.kinds.servers;

import static dev.chandler.importers.estate.Remark.Kind.STAYS;
import static dev.chandler.importers.estate.Remark.Kind.TASK;
import static dev.chandler.importers.estate.Remark.Kind.TIGHTEN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class KafkaTranslatorsTest {

  @Test
  void propertiesAreWrittenOnlyIfTheClusterUsesThemAndNoneIsSecret() {
    var imported =
        Imported.of(
            """
            aws_msk_cluster.a: {cluster_name: a, kafka_version: 2.8.1, number_of_broker_nodes: 3,
              broker_node_group_info: [{instance_type: kafka.m5.large, ebs_volume_size: 200}],
              client_authentication: [], logging_info: [], enhanced_monitoring: DEFAULT,
              encryption_info: [{encryption_in_transit: [{client_broker: TLS_PLAINTEXT, in_cluster: false}]}],
              configuration_info: [{arn: 'arn:one', revision: 2}]}
            aws_msk_cluster.b: {cluster_name: b, configuration_info: [{arn: 'arn:one', revision: 1}]}
            aws_msk_cluster.c: {cluster_name: c, configuration_info: [{arn: 'arn:two', revision: 1}]}
            aws_msk_configuration.one: {arn: 'arn:one', latest_revision: 2, server_properties: 'log.retention.hours = 72'}
            aws_msk_configuration.two: {arn: 'arn:two', latest_revision: 1, server_properties: ssl.key.password=x}
            """);

    imported.assertSpec(
        "a",
        """
        {version: 2.8.1, brokers: 3, instanceType: kafka.m5.large, storageGiB: 200, transport: TLS_PLAINTEXT,
         authentication: [None], enforceAcls: false, logs: false, serverProperties: {log.retention.hours: '72'},
         overrides: {encryption_info: {encryption_in_transit: {in_cluster: false}}}}
        """);
    imported.assertSpec("b", "{enforceAcls: false}");
    imported.assertSpec("c", "{enforceAcls: false}");
    assertThat(imported.remarks(STAYS)).isEmpty();
    assertThat(imported.remarks(TIGHTEN))
        .contains("spec.transport", "do not log in", "between its brokers", "spec.logs");
  }

  @Test
  void aUserMovesIfAKafkaUserCanHaveItsSecretAndTheExclusiveAssociationAlwaysDoes() {
    var imported =
        Imported.of(
            """
            aws_msk_cluster.k: {cluster_name: k, arn: 'arn:k', client_authentication: [{sasl: [{scram: true}]}]}
            aws_msk_scram_secret_association.all: {cluster_arn: 'arn:k', secret_arn_list: ['arn:a', 'arn:b', 'arn:c', 'arn:d']}
            aws_secretsmanager_secret.a: {arn: 'arn:a', name: AmazonMSK_k-a, recovery_window_in_days: 30}
            aws_secretsmanager_secret_version.old: {secret_id: 'arn:a', version_stages: [AWSPREVIOUS],
              secret_string: '{"username": "ann", "password": "Retired0one"}'}
            aws_secretsmanager_secret_version.a: {secret_id: 'arn:a', version_stages: [AWSCURRENT],
              secret_string: '{"username": "ann", "password": "Present0one"}'}
            aws_secretsmanager_secret.b: {arn: 'arn:b', name: AmazonMSK_k-b}
            aws_secretsmanager_secret.c: {arn: 'arn:c', name: AmazonMSK_other}
            aws_secretsmanager_secret.d: {arn: 'arn:d', name: AmazonMSK_k-d}
            aws_secretsmanager_secret_rotation.d: {secret_id: 'arn:d'}
            """);

    imported.assertSpec("k", "{enforceAcls: false}");
    imported.assertSpec(
        "a",
        "{kafkaCluster: k, overrides: {recovery_window_in_days: 30}, passwordSecret: a-kafkauser-imported}");
    assertThat(imported.object("a").secret())
        .isEqualTo(Map.of("username", "ann", "password", "Present0one"));
    assertThat(imported.remarks(TASK)).contains("Create Secret b-kafkauser-imported");
    assertThat(imported.released()).contains("aws_msk_scram_secret_association.all");
    assertThat(imported.remarks(STAYS))
        .contains("must be named AmazonMSK_k-NAME", "Secrets Manager rotates");
  }

  @Test
  void clustersThatNoSpecCanDescribeStay() {
    var imported =
        Imported.of(
            """
            aws_msk_cluster.a: {cluster_name: a, broker_node_group_info: [{instance_type: express.m7g.large}]}
            aws_msk_cluster.b: {cluster_name: b, client_authentication: [{tls: [{certificate_authority_arns: [x]}]}]}
            aws_msk_serverless_cluster.c: {cluster_name: c}
            """);

    assertThat(imported.remarks(STAYS))
        .contains("Express brokers", "only clients with certificates", "is serverless");
    assertThat(imported.released()).isEmpty();
  }
}
