package dev.chandler.sandbox.emulation;

import static dev.chandler.sandbox.emulation.Emulator.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.aws.Statement;
import dev.chandler.core.Json;
import dev.chandler.sandbox.client.Cloud;
import dev.chandler.sandbox.client.MskCalls;
import dev.chandler.sandbox.cloud.Keys;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

@NeedsSandbox
class MskTest {
  private Emulator emulator;
  private MskCalls msk;
  private String name;
  private ObjectNode request;

  @BeforeEach
  void describeACluster(Team team) throws IOException {
    emulator = team.emulator();
    msk = new MskCalls(emulator.cloud());
    name = team.namespace() + "-events";
    var network =
        Json.read(emulator.gateway().control("ec2", "network", Keys.DEFAULT_ACCOUNT, "us-east-1"));
    request =
        (ObjectNode)
            Json.read(
                """
        {"clusterName": "%s", "kafkaVersion": "3.8.x", "numberOfBrokerNodes": 6,
         "clientAuthentication": {"sasl": {"scram": {"enabled": true}, "iam": {"enabled": true}}},
         "brokerNodeGroupInfo": {"instanceType": "kafka.m5.large", "clientSubnets": %s,
           "storageInfo": {"ebsStorageInfo": {"volumeSize": 100}}}}
        """
                    .formatted(name, network.path("subnetIds")));
  }

  @Test
  void refusesAClusterThatMskWould() {
    refuses("multiple", it -> it.put("numberOfBrokerNodes", 4));
    refuses("Unsupported KafkaVersion", it -> it.put("kafkaVersion", "3.9.0"));
    refuses("two or three", it -> it.withArray("/brokerNodeGroupInfo/clientSubnets").removeAll());
    refuses(
        "different Availability Zone",
        it -> {
          var subnets = it.withArray("/brokerNodeGroupInfo/clientSubnets");
          subnets.set(0, subnets.get(1));
        });
    refuses(
        "SASL",
        it ->
            it.withObject("/encryptionInfo/encryptionInTransit").put("clientBroker", "PLAINTEXT"));
    refuses(
        "log group",
        it ->
            it.withObject("/loggingInfo/brokerLogs/cloudWatchLogs")
                .put("enabled", true)
                .put("logGroup", name));
    assertThatThrownBy(() -> configure("super.users=User:me"))
        .hasMessageContaining("'super.users' is not supported");

    create();
    assertThatThrownBy(this::create).hasMessageStartingWith("ConflictException");
  }

  @Test
  void changesOnlyAsMskAllows() throws IOException {
    var configuration = configure("num.partitions=2");
    var cluster = create();
    var stale = describe(cluster).path("currentVersion").asText();
    emulator.gateway().control("kafka", "grow", name, "250");

    assertThatThrownBy(() -> msk.call("DELETE", cluster + "?currentVersion=" + stale, ""))
        .hasMessageContaining("isn't current");
    for (int size : List.of(100, 255)) {
      assertThatThrownBy(() -> update(cluster, "storage", "volumeSizeGB", size))
          .hasMessageContaining("at least 10 GiB");
    }
    for (var version : List.of("3.6.0", "3.9.x.kraft")) {
      assertThatThrownBy(() -> update(cluster, "version", "targetKafkaVersion", version))
          .hasMessageContaining("Valid targets: [3.9.x]");
    }
    var operation = update(cluster, "version", "targetKafkaVersion", "3.9.x");
    eventually()
        .until(
            () ->
                msk.get(operation)
                    .at("/clusterOperationInfo/operationState")
                    .asText()
                    .equals("UPDATE_COMPLETE"));
    assertThat(describe(cluster).at("/currentBrokerSoftwareInfo/kafkaVersion").asText())
        .isEqualTo("3.9.x");
    assertThat(describe(cluster).path("zookeeperConnectString").asText()).endsWith(":2181");
    assertThatThrownBy(() -> msk.call("DELETE", configuration, "")).hasMessageContaining("in use");

    msk.call("DELETE", cluster, "");
    eventually()
        .until(
            () ->
                msk.get("/v1/clusters?clusterNameFilter=" + name)
                    .path("clusterInfoList")
                    .isEmpty());
    msk.call("DELETE", configuration, "");
    assertThatThrownBy(() -> msk.get(configuration)).hasMessageContaining("does not exist");
  }

  @Test
  void removesSeveralTagsAtOnce() {
    request.putObject("tags").put("a", "1").put("b", "2").put("c", "3");
    var cluster = create();

    msk.call("DELETE", cluster.replace("/clusters/", "/tags/") + "?tagKeys=c&tagKeys=a", "");

    assertThat(describe(cluster).path("tags")).hasToString("{\"b\":\"2\"}");
  }

  @Test
  void offersAnyThreeOfItsBrokers() throws IOException {
    request.put("kafkaVersion", "4.0.x.kraft");
    var cluster = create();
    var gone = hosts(cluster).getFirst();
    var successor = emulator.gateway().control("kafka", "replace-broker", name, gone);

    assertThat(describe(cluster).has("zookeeperConnectString")).isFalse();
    assertThat(hosts(cluster)).hasSize(6).contains(successor).doesNotContain(gone);
    assertThat(
            Stream.generate(() -> Set.of(bootstrap(cluster, "Scram").split(",", -1)))
                .limit(20)
                .distinct())
        .hasSizeGreaterThan(1)
        .allSatisfy(
            it ->
                assertThat(it)
                    .hasSize(3)
                    .isSubsetOf(hosts(cluster).stream().map(host -> host + ":9096").toList()));
  }

  @Test
  void associatesOnlyASecretThatMskCanUse() {
    var cluster = create();
    var key = key();

    assertThat(associate(cluster, secret(name, key, login("a", "b")))).contains("AmazonMSK_'");
    assertThat(associate(cluster, secret("AmazonMSK_1" + name, null, login("a", "b"))))
        .contains("customer managed");
    assertThat(associate(cluster, secret("AmazonMSK_2" + name, key, "a:b")))
        .contains("invalid schema");
    assertThat(msk.get(cluster + "/scram-secrets").path("secretArnList")).isEmpty();
  }

  @Test
  void letsInTheUsersOfItsSecrets() throws Exception {
    configure("default.replication.factor=3\nmin.insync.replicas=2");
    var cluster = create();
    // The name that the broker itself logs in with, which must give a client nothing.
    var secret = secret("AmazonMSK_" + name, key(), login("self", "first"));
    assertThat(associate(cluster, secret)).isEmpty();

    var first = scram(cluster, "first");
    try (var admin = Admin.create(first)) {
      admin
          .createTopics(List.of(new NewTopic("orders", Optional.empty(), Optional.empty())))
          .all()
          .get();
      assertThat(roundTrip(first, "orders")).isEqualTo("hello");
      admin
          .createAcls(
              List.of(
                  new AclBinding(
                      new ResourcePattern(ResourceType.TOPIC, "ord", PatternType.PREFIXED),
                      new AccessControlEntry(
                          "User:other", "*", AclOperation.ALL, AclPermissionType.ALLOW))))
          .all()
          .get();
      eventually()
          .untilAsserted(
              () ->
                  assertThatThrownBy(
                          () -> admin.describeTopics(List.of("orders")).allTopicNames().get())
                      .hasCauseInstanceOf(TopicAuthorizationException.class));
    }

    client(SecretsManagerClient.builder())
        .putSecretValue(it -> it.secretId(secret).secretString(login("self", "second")));
    assertThatThrownBy(() -> connect(first)).hasCauseInstanceOf(SaslAuthenticationException.class);
    connect(scram(cluster, "second"));
    msk.call("PATCH", cluster + "/scram-secrets", "{\"secretArnList\": [\"" + secret + "\"]}");
    assertThatThrownBy(() -> connect(scram(cluster, "second")))
        .hasCauseInstanceOf(SaslAuthenticationException.class);
    msk.call("DELETE", cluster, "");
  }

  @Test
  void holdsIamCallersToTheirPolicies() throws Exception {
    var cluster = create();
    var arn = describe(cluster).path("clusterArn").asText();
    var cloud = emulator.cloud();
    var role = cloud.createRole(name, cloud.sts().getCallerIdentity().arn());
    var resources =
        List.of(
            arn,
            arn.replace(":cluster/", ":topic/") + "/ord*",
            arn.replace(":cluster/", ":group/") + "/*");
    var policy =
        Statement.document(List.of(Statement.allow(List.of("kafka-cluster:*"), resources)));
    cloud.iam().putRolePolicy(it -> it.roleName(name).policyName("all").policyDocument(policy));
    var app = iam(cluster, cloud.assume(role, 900));

    try (var admin = Admin.create(app)) {
      admin.createTopics(List.of(new NewTopic("orders", 1, (short) 1))).all().get();
      assertThatThrownBy(
              () -> admin.createTopics(List.of(new NewTopic("pay", 1, (short) 1))).all().get())
          .hasCauseInstanceOf(TopicAuthorizationException.class);
    }
    assertThat(roundTrip(app, "orders")).isEqualTo("hello");

    var wrongKey =
        new Cloud(
            cloud.endpoint(), AwsBasicCredentials.create(cloud.keys().accessKeyId(), "wrong"));
    cloud.iam().deleteRolePolicy(it -> it.roleName(name).policyName("all"));
    for (var refused :
        List.of(app, iam(cluster, wrongKey), iam(cluster, emulator.cloud("210987654321")))) {
      assertThatThrownBy(() -> connect(refused))
          .hasCauseInstanceOf(SaslAuthenticationException.class);
    }
    msk.call("DELETE", cluster, "");
  }

  private Map<String, Object> iam(String cluster, Cloud caller) {
    var settings = new HashMap<>(scram(cluster, ""));
    settings.putAll(MskToken.settings(caller));
    settings.put("bootstrap.servers", bootstrap(cluster, "Iam"));
    return settings;
  }

  private void refuses(String words, Consumer<ObjectNode> mistake) {
    var bad = request.deepCopy();
    mistake.accept(bad);
    assertThatThrownBy(() -> msk.call("POST", "/v1/clusters", bad))
        .hasMessageStartingWith("BadRequestException")
        .hasMessageContaining(words);
  }

  /** Gives the next cluster a configuration, and returns the configuration's path. */
  private String configure(String properties) {
    var body =
        request.objectNode().put("name", name).put("serverProperties", properties.getBytes(UTF_8));
    var arn = msk.call("POST", "/v1/configurations", body).path("arn").asText();
    request.putObject("configurationInfo").put("arn", arn).put("revision", 1);
    return MskCalls.path("configurations", arn);
  }

  /** Returns its path once it is active. */
  private String create() {
    var created = msk.call("POST", "/v1/clusters", request);
    assertThat(created.path("state").asText()).isEqualTo("CREATING");
    var cluster = MskCalls.path("clusters", created.path("clusterArn").asText());
    eventually().until(() -> describe(cluster).path("state").asText().equals("ACTIVE"));
    return cluster;
  }

  private JsonNode describe(String cluster) {
    return msk.get(cluster).path("clusterInfo");
  }

  /** Returns the operation's path. */
  private String update(String cluster, String what, String member, Object value) {
    var body =
        request
            .objectNode()
            .put("currentVersion", describe(cluster).path("currentVersion").asText())
            .putPOJO(member, value);
    return MskCalls.path(
        "operations",
        msk.call("PUT", cluster + "/" + what, body).path("clusterOperationArn").asText());
  }

  private List<String> hosts(String cluster) {
    return msk.get(cluster + "/nodes").findValues("endpoints").stream()
        .map(it -> it.path(0).asText())
        .toList();
  }

  private String bootstrap(String cluster, String sasl) {
    return msk.get(cluster + "/bootstrap-brokers")
        .path("bootstrapBrokerStringSasl" + sasl)
        .asText();
  }

  private String key() {
    return client(KmsClient.builder()).createKey().keyMetadata().arn();
  }

  private String secret(String secretName, String key, String text) {
    return client(SecretsManagerClient.builder())
        .createSecret(it -> it.name(secretName).kmsKeyId(key).secretString(text))
        .arn();
  }

  private static String login(String user, String password) {
    return "{\"username\": \"%s\", \"password\": \"%s\"}".formatted(user, password);
  }

  /** Returns why not; empty if it was associated. */
  private String associate(String cluster, String secret) {
    return msk.call("POST", cluster + "/scram-secrets", "{\"secretArnList\": [\"" + secret + "\"]}")
        .at("/unprocessedScramSecrets/0/errorMessage")
        .asText();
  }

  private Map<String, Object> scram(String cluster, String password) {
    return Map.of(
        "bootstrap.servers",
        bootstrap(cluster, "Scram"),
        "security.protocol",
        "SASL_SSL",
        "ssl.truststore.type",
        "PEM",
        "ssl.truststore.location",
        emulator.file("cloud-ca.crt").toString(),
        "sasl.mechanism",
        "SCRAM-SHA-512",
        "sasl.jaas.config",
        "org.apache.kafka.common.security.scram.ScramLoginModule required username=self password="
            + password
            + ";");
  }

  private static void connect(Map<String, Object> settings) throws Exception {
    try (var admin = Admin.create(settings)) {
      admin.describeCluster().nodes().get();
    }
  }

  private static String roundTrip(Map<String, Object> settings, String topic) throws Exception {
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>(topic, "hello")).get();
    }
    var group = new HashMap<>(settings);
    group.putAll(Map.of("group.id", topic, "auto.offset.reset", "earliest"));
    try (var consumer =
        new KafkaConsumer<>(group, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      return consumer.poll(Duration.ofMinutes(2)).iterator().next().value();
    }
  }

  private <B extends AwsClientBuilder<B, C>, C> C client(B builder) {
    return builder
        .endpointOverride(msk.cloud().endpoint())
        .region(Region.US_EAST_1)
        .credentialsProvider(msk.cloud()::keys)
        .build();
  }
}
