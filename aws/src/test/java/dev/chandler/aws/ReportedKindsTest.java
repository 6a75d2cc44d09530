package dev.chandler.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.QueueSpec;
import dev.chandler.aws.identity.IdentityKind;
import dev.chandler.aws.queue.QueueKind;
import dev.chandler.aws.queue.QueueOutputs;
import dev.chandler.core.Address;
import dev.chandler.core.Backoff;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Progress;
import dev.chandler.core.Reference;
import dev.chandler.core.StepContext;
import dev.chandler.manifests.Kinds;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.StackStep;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/** Queues and Identities with {@code spec.drift: Report}. */
class ReportedKindsTest {
  private static final Address ADDRESS = new Address("i", "111122223333", "shop", "Any", "app");
  private static final String DEAD_LETTERS = "{'name': 'q', 'drift': 'Report', 'deadLetter': {}}";

  /** The queues that exist, and the service accounts that have an association. */
  private final Set<String> existing = ConcurrentHashMap.newKeySet();

  private final Aws aws =
      new Aws(StaticCredentialsProvider.create(AwsBasicCredentials.create("id", "key")));
  private final AwsGateways gateways =
      (AwsGateways)
          Proxy.newProxyInstance(
              AwsGateways.class.getClassLoader(),
              new Class<?>[] {AwsGateways.class},
              (_, _, _) -> aws);
  private final QueueKind queues = new QueueKind(gateways);
  private final IdentityKind identities =
      new IdentityKind(gateways, null, new Kinds(_ -> List.of()));
  private HttpServer server;
  private Outputs proven = Outputs.NONE;
  private JsonNode observed;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      var body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      var query = String.valueOf(exchange.getRequestURI().getQuery());
      var isMissing =
          body.contains("QueueName")
              && !existing.contains(Json.read(body).path("QueueName").asText());
      var hasAssociation = existing.stream().anyMatch(it -> query.contains("serviceAccount=" + it));
      var tags = Map.of(Tags.OWNER, ADDRESS.mark());
      var association = Map.of("associationId", "a-1", "tags", tags);
      var reply =
          isMissing
              ? Map.of("__type", "com.amazonaws.sqs#QueueDoesNotExist")
              : Map.of(
                  "QueueUrl",
                  "url",
                  "Tags",
                  tags,
                  "association",
                  association,
                  "associations",
                  hasAssociation ? List.of(association) : List.of());
      if (isMissing) {
        exchange
            .getResponseHeaders()
            .add("x-amzn-query-error", "AWS.SimpleQueueService.NonExistentQueue;Sender");
      }
      exchange.sendResponseHeaders(isMissing ? 400 : 200, 0);
      exchange.getResponseBody().write(Json.write(reply).getBytes(UTF_8));
    }
  }

  private static <T> T read(String json, Class<T> type) {
    return Json.read(json.replace('\'', '"'), type);
  }

  private BlueprintContext context() {
    var account =
        """
        {'accountId': '111122223333', 'principal': 'arn:aws:iam::111122223333:role/chandler',
         'region': 'eu-west-1', 'tags': {}, 'endpoint': 'http://127.0.0.1:%d', 'principals': ['*'],
         'statements': [{'actions': ['*'], 'resources': ['*']}],
         'clusters': [{'name': 'prod', 'oidcIssuer': 'https://oidc.example.com/id/A'}]}
        """
            .formatted(server.getAddress().getPort());
    return new BlueprintContext(
        ADDRESS,
        1,
        Map.of(new Reference("Account", "default"), read(account, Outputs.class)),
        Map.of(),
        proven,
        Password.UNCHOSEN,
        null,
        observed,
        "",
        List.of());
  }

  private Blueprint queue(String spec) {
    return queues.blueprint(read(spec, QueueSpec.class), context());
  }

  private Blueprint identity(String spec) {
    return identities.blueprint(read(spec, IdentitySpec.class), context());
  }

  private static StackStep main(Blueprint blueprint) {
    return (StackStep) blueprint.stages().getFirst().step().apply(blueprint.known());
  }

  private static Progress prove(Blueprint blueprint) {
    var ledger = new Ledger(ADDRESS, null, new LedgerKey(LedgerKey.generate()), Optional.empty());
    var context = new StepContext("main", ledger, null, new Backoff(InstantSource.system()), null);
    return main(blueprint).prove(context, blueprint.known());
  }

  /** Proves a Queue, and returns its Secret. */
  private Map<String, String> secretOf(Blueprint queue) {
    var progress = prove(queue);
    assertThat(progress).isInstanceOf(Progress.Done.class);
    proven = queue.known().plus(((Progress.Done) progress).outputs());
    return queue.binding().apply(proven).orElseThrow().files();
  }

  @Test
  void aDeadLetterQueueIsInTheSecretOnlyOnceItExists() {
    existing.add("q");
    assertThat(secretOf(queue(DEAD_LETTERS))).doesNotContainKey("dead_letter_url");
    assertThat(proven.as(QueueOutputs.class).deadLetterArn()).isNull();
    assertThat(secretOf(queue(DEAD_LETTERS))).containsKey("url");

    existing.add("q-dlq");
    assertThat(secretOf(queue(DEAD_LETTERS))).containsKey("dead_letter_url");

    existing.remove("q-dlq");
    assertThat(prove(queue(DEAD_LETTERS))).as("pods use it").isInstanceOf(Progress.Waiting.class);
  }

  /** The role's stack, once the service accounts that are no longer wanted have been withdrawn. */
  private String narrowed(String delivery, String applied, String wanted) {
    var before = "{'delivery': '" + delivery + "', " + applied + "}";
    proven = identity(before).known();
    var edits =
        identities.withoutFormerUsers(
            "app",
            read(before, IdentitySpec.class),
            read("{" + wanted + "}", IdentitySpec.class),
            proven);
    var blueprint = identity(Json.write(read(before, Outputs.class).plus(edits)));
    assertThat(blueprint.binding().apply(proven).orElseThrow().lease()).isNull();
    return Rendering.of(main(blueprint).stack()).toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PodIdentity", "WebIdentity"})
  void aServiceAccountThatLeavesIsNoLongerTrustedAndNoOtherIs(String delivery) {
    assertThat(narrowed(delivery, "'serviceAccount': 'former'", "'serviceAccount': 'newer'"))
        .contains("role/chandler")
        .doesNotContain("former", "newer", "association", "pods.eks", "Federated");
    assertThat(
            narrowed(
                delivery,
                "'serviceAccount': 'former', 'serviceAccounts': ['staying']",
                "'serviceAccounts': ['staying', 'newer']"))
        .contains("staying")
        .doesNotContain("former", "newer");
  }

  @Test
  void anIdentityWorksOnlyWhileOneOfItsServiceAccountsHasAnAssociation() {
    var spec = "{'drift': 'Report', 'delivery': 'PodIdentity', 'serviceAccounts': ['a', 'b']}";
    assertThat(prove(identity(spec))).isInstanceOf(Progress.Waiting.class);

    existing.add("a");
    assertThat(prove(identity(spec))).isInstanceOf(Progress.Done.class);
  }

  @Test
  void aStatementThatIsOnlyReportedIsNotTakenOver() {
    var trust =
        "{'Statement': [{'Effect': 'Allow', 'Principal': {'AWS': '999988887777'}, 'Action': 'sqs:SendMessage',"
            + " 'Resource': 'arn:aws:sqs:eu-west-1:111122223333:q'}]}";
    var inline = "{'Statement': [{'Effect': 'Allow', 'Action': 's3:GetObject', 'Resource': '*'}]}";
    observed =
        TakenStatements.observe(
            JsonNodeFactory.instance.objectNode(),
            "spec",
            Map.of(
                TakenStatements.MAIN, trust.replace('\'', '"'), "old", inline.replace('\'', '"')));
    var queue =
        "{'name': 'q', 'drift': '%s', 'statements': [{'principals': ['999988887777'], 'actions': ['sqs:SendMessage']}]}";
    var role = "{'drift': '%s', 'statements': [{'actions': ['s3:GetObject'], 'resources': ['*']}]}";

    for (var drift : List.of("Repair", "Report")) {
      assertThat(List.of(queue(queue.replace("%s", drift)), identity(role.replace("%s", drift))))
          .extracting(it -> it.save().keySet().stream().anyMatch(key -> key.startsWith("taken/")))
          .as(drift)
          .containsOnly(drift.equals("Repair"));
    }
  }
}
