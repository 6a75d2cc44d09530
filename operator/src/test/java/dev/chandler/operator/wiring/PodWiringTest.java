package dev.chandler.operator.wiring;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.aws.Kiam;
import dev.chandler.core.Json;
import dev.chandler.operator.environment.Source;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodWiringTest {
  @Test
  void wiringTwiceChangesNothing() {
    var once = wire(pod("identity/orders, bucket/uploads", "B=uploads.bucket", ""));

    assertThat(wire(once.deepCopy())).isEqualTo(once);
  }

  /**
   * EKS's webhook adds a volume or a mount unless it finds the name, and its two variables unless
   * it finds either in env.
   */
  @Test
  void leavesEksWebhookNothingToAddAndKeepsWhatThatHasAdded() {
    var first = wire(pod("identity/orders", "", ""));
    assertThat(first.at("/spec/volumes").findValuesAsText("name"))
        .containsOnlyOnce("aws-iam-token", "eks-pod-identity-token");
    assertThat(first.at("/spec/containers/0/env"))
        .map(it -> it.path("name").asText())
        .contains("AWS_ROLE_ARN", "AWS_WEB_IDENTITY_TOKEN_FILE");

    var second = pod("identity/orders", "", "");
    second
        .withArray("/spec/volumes")
        .add(
            Trees.ofYaml(
                "{name: aws-iam-token, projected: {defaultMode: 420, sources: [{serviceAccountToken: {audience: sts.amazonaws.com, expirationSeconds: 3600, path: token}}]}}"));
    var container = second.withObject("/spec/containers/0");
    container.putArray("env").addObject().put("name", "AWS_ROLE_ARN").put("value", "theirs");
    container
        .putArray("volumeMounts")
        .addObject()
        .put("name", "aws-iam-token")
        .put("mountPath", "/var/run/secrets/eks.amazonaws.com/serviceaccount");
    wire(second);
    assertThat(
            List.of(
                second.at("/spec/volumes"), container.get("env"), container.get("volumeMounts")))
        .allSatisfy(
            list ->
                assertThat(list)
                    .map(it -> it.path("name").asText() + it.path("mountPath").asText())
                    .doesNotHaveDuplicates());
    assertThat(container.get("env").findValuesAsText("value")).contains("theirs");
  }

  @Test
  void kiamsPodsKeepTheirOwnRegionAndAreLeftAloneWhereTheyAreNotServed() {
    var pod = pod("", "", "");
    pod.withObject("/metadata/annotations").put(Kiam.ROLE, "app");
    pod.withObject("/spec/containers/0")
        .putArray("env")
        .addObject()
        .put("name", "AWS_DEFAULT_REGION")
        .put("value", "eu-west-1");
    var rule = new KiamWiring("shop"::equals, DefaultRole.NONE).rules().getFirst();
    var received = pod.deepCopy();

    rule.apply("CREATE", "other", pod);
    assertThat(pod).isEqualTo(received);
    rule.apply("CREATE", "shop", pod);
    rule.apply("CREATE", "shop", pod);
    assertThat(pod.at("/spec/containers/0/env").findValuesAsText("value"))
        .containsExactly("eu-west-1", "$(AWS_DEFAULT_REGION)");
  }

  @Test
  void anObjectOfAnotherNamespaceComesFromItsCopy() {
    var pod = wire(pod("topic/billing/paid", "ARN=paid.arn", "")).get("spec");

    assertThat(pod.at("/volumes/0/secret/secretName").asText())
        .isEqualTo("billing.paid-topic-shared");
    assertThat(pod.at("/containers/0").toString())
        .contains("\"PAID_\"", "billing.paid-topic-shared-env", "/bindings/paid");
    assertThat(pod.at("/containers/0").findValue("secretKeyRef").path("name").asText())
        .isEqualTo("billing.paid-topic-shared");
  }

  @Test
  void namingThePodsOwnNamespaceChangesNothing() {
    assertThat(wire(pod("bucket/shop/a", "", "")).get("spec"))
        .isEqualTo(wire(pod("bucket/a", "", "")).get("spec"));
  }

  @Test
  void wiresOnlyTheContainersNamed() {
    var pod = wire(pod("bucket/uploads", "", "migrate"));

    assertThat(pod.at("/spec/initContainers/0/envFrom/0/prefix").asText()).isEqualTo("UPLOADS_");
    assertThat(pod.at("/spec/containers/0").toString()).isEqualTo("{\"name\":\"app\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{minor: '31+'} | _3D_ASSETS_",
        "{minor: '34', emulationMinor: '31'} | _3D_ASSETS_",
        "{minor: '32'} | _3D_ASSETS_ 3D_ASSETS_"
      })
  void aPrefixThatStartsWithADigitHasAFormThatTheClusterAccepts(String version, String prefixes) {
    var pod = pod("bucket/3d-assets", "", "");

    new PodWiring(VariableNames.of(Trees.ofYaml(version)))
        .rules()
        .getFirst()
        .apply("CREATE", "shop", pod);

    assertThat(String.join(" ", pod.at("/spec/containers/0/envFrom").findValuesAsText("prefix")))
        .isEqualTo(prefixes);
  }

  @ParameterizedTest
  @CsvSource({"shop, , fallback", "shop, own, own", "shop, '', ''", "other, , ''"})
  void theDefaultRoleIsForPodsWithoutTheAnnotationInItsNamespaces(
      String namespace, String annotation, String wired) {
    var pod = pod("", "", "");
    if (annotation != null) {
      pod.withObject("/metadata/annotations").put(Kiam.ROLE, annotation);
    }

    new KiamWiring(_ -> true, new DefaultRole("fallback", List.of("shop")))
        .rules()
        .forEach(it -> it.apply("CREATE", namespace, pod));

    assertThat(pod.at("/metadata/annotations").path(KiamRole.WIRED).asText().strip())
        .isEqualTo(wired);
    assertThat(pod.at("/spec/volumes")).hasSize(wired.isEmpty() ? 0 : 1);
  }

  @Test
  void anAliasRenamesVariablesAndFolder() {
    var container =
        wire(pod("my.files-2=bucket/uploads", "HOST=my.files-2.db.host", ""))
            .at("/spec/containers/0");

    assertThat(container.at("/envFrom/0").toString())
        .isEqualTo("{\"prefix\":\"MY_FILES_2_\",\"secretRef\":{\"name\":\"uploads-bucket-env\"}}");
    assertThat(container.at("/volumeMounts/0/mountPath").asText())
        .isEqualTo("/bindings/my.files-2");
    assertThat(container.at("/env/1/valueFrom/secretKeyRef").toString())
        .isEqualTo("{\"name\":\"uploads-bucket\",\"key\":\"db.host\"}");
  }

  @Test
  void aKeyThatNamesAFileOrIsNotMountedComesFromTheVariables() {
    var pod = wire(pod("a=database/db, b=database/db, cache/c", "URL=a.uri, TLS=c.ssl", ""));

    var container = pod.at("/spec/containers/0");
    assertThat(container.get("env").findValues("secretKeyRef"))
        .map(JsonNode::toString)
        .containsExactly(
            "{\"name\":\"db-database-env\",\"key\":\"URI\"}",
            "{\"name\":\"c-cache-env\",\"key\":\"SSL\"}");
    assertThat(container.get("volumeMounts").findValuesAsText("mountPath"))
        .containsOnlyOnce("/var/run/chandler.dev/db-database");
    assertThat(wire(pod.deepCopy())).isEqualTo(pod);
  }

  @Test
  void aConfigMapIsBoundAsASecretIs() {
    var pod = wire(pod("conf=configmap/app", "LEVEL=conf.log.level", ""));

    assertThat(pod.at("/spec/volumes/0/configMap/name").asText()).isEqualTo("app");
    assertThat(pod.at("/spec/containers/0").toString())
        .contains(
            "{\"prefix\":\"CONF_\",\"secretRef\":{\"name\":\"app-configmap-env\"}}",
            "{\"configMapKeyRef\":{\"name\":\"app\",\"key\":\"log.level\"}}",
            "/bindings/conf");
    assertThat(wire(pod.deepCopy())).isEqualTo(pod);
  }

  @Test
  void anOverrideTakesThePlaceOfTheContainersOwnEntry() {
    var pod = pod("database/db", "", "");
    pod.withObject("/metadata/annotations").put(PodBindingRequest.OVERRIDE, "HOST=db.host");
    pod.withObject("/spec/containers/0")
        .set(
            "env",
            Json.read(
                """
                [{"name": "A"}, {"name": "HOST", "value": "x"}, {"name": "URL", "value": "$(HOST)"}]"""));

    wire(pod);

    var entry = PodJson.variableFrom("HOST", Source.secret("db-database"), "host");
    assertThat(pod.at("/spec/containers/0/env"))
        .map(it -> it.path("name").asText())
        .containsExactly("SERVICE_BINDING_ROOT", "A", "HOST", "URL");
    assertThat(pod.at("/spec/containers/0/env/2")).isEqualTo(entry);
    assertThat(pod.at("/spec/initContainers/0/env/1")).isEqualTo(entry);
    assertThat(wire(pod.deepCopy())).isEqualTo(pod);
  }

  @Test
  void whatTheContainerSetsItselfWins() {
    var pod = pod("bucket/uploads", "B=uploads.bucket", "");
    var own =
        Json.read(
            "[{\"name\":\"B\",\"value\":\"mine\"},{\"name\":\"SERVICE_BINDING_ROOT\",\"value\":\"/etc/b/\"}]");
    pod.withObject("/spec/containers/0").set("env", own.deepCopy());
    pod.withObject("/spec/containers/0")
        .set("envFrom", Json.read("[{\"configMapRef\":{\"name\":\"mine\"}}]"));

    var container = wire(pod).at("/spec/containers/0");

    assertThat(container.get("env")).isEqualTo(own);
    assertThat(container.at("/envFrom/1/configMapRef/name").asText())
        .as("the last source wins")
        .isEqualTo("mine");
    assertThat(container.at("/volumeMounts/0/mountPath").asText()).isEqualTo("/etc/b/uploads");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "uploads | '' | '' | is not kind/name",
        "buckets/uploads | '' | '' | cannot use the kind \"buckets\"",
        "account/default | '' | '' | cannot use the kind",
        "bucket/a/b/c | '' | '' | is not kind/name",
        "secret/other/db | '' | '' | in the pod's namespace, and write secret/db",
        "database/shop/db | '' | '' | only these kinds may: bucket, queue, topic",
        "bucket/a, bucket/other/a | '' | '' | Bucket a and Bucket other/a are both bound",
        "bucket/a, identity/a | '' | '' | both bound as \"a\"",
        "bucket/a-b, bucket/a.b | '' | '' | both bound",
        "identity/a, identity/b | '' | '' | one Identity",
        "bucket/a | X=b.uri | '' | for any binding",
        "bucket/uploads | X=uplaods.uri | '' | did you mean \"uploads\"?",
        "bucket/a | X=a.uri, X=a.host | '' | twice",
        "bucket/a | '' | ap | there are: migrate, app"
      })
  void refusesAnnotationsThatMakeNoSense(
      String uses, String env, String containers, String message) {
    assertThatThrownBy(() -> wire(pod(uses, env, containers)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {name: aws-iam-token, emptyDir: {}}                |                                                | volume "aws-iam-token"
          {name: eks-pod-identity-token, projected: {sources: [{serviceAccountToken: {audience: vault, path: eks-pod-identity-token}}]}} | | volume "eks-pod-identity-token"
          {name: own, emptyDir: {}}                          | {name: own, mountPath: /bindings/files}        | "own" at /bindings/files
          {name: own, emptyDir: {}}                          | {name: own, mountPath: /bindings//files/}      | "own" at /bindings//files/
          {name: own, emptyDir: {}}                          | {name: own, mountPath: /bindings/files/uri}    | "own" at /bindings/files/uri
          {name: own, secret: {secretName: other}}           | {name: own, mountPath: /meta/aws-iam}          | "own" at /meta/aws-iam
          {name: own, secret: {secretName: a-bucket}}        | {name: own, mountPath: /bindings/files, subPath: uri} | "own" at /bindings/files
          {name: own, secret: {secretName: a-bucket, items: [{key: uri, path: uri}]}} | {name: own, mountPath: /bindings/files} | "own" at /bindings/files
          {name: own, secret: {secretName: b-identity, defaultMode: 256}} | {name: own, mountPath: /meta/aws-iam/} |
          {name: own, emptyDir: {}}                          | {name: own, mountPath: /bindings}              |
          {name: own, emptyDir: {}}                          | {name: own, mountPath: /bindings/files-2}      |
          """)
  void whatIsThereAlreadyIsJudgedByItsContent(String volume, String mount, String refusal) {
    var pod = pod("files=bucket/a, identity/b", "", "");
    pod.withArray("/spec/volumes").add(Trees.ofYaml(volume));
    if (mount != null) {
      pod.withArray("/spec/containers/0/volumeMounts").add(Trees.ofYaml(mount));
    }

    if (refusal != null) {
      assertThatThrownBy(() -> wire(pod)).isInstanceOf(Refusal.class).hasMessageContaining(refusal);
    } else {
      assertThat(wire(pod).at("/spec/containers/0/volumeMounts").findValuesAsText("mountPath"))
          .map(Path::of)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void aPodThatCannotBeGatedIsRefusedWhatOnlyTheGateWouldCheck() {
    var nested = pod("orders-db=database/db, orders=cache/carts", "", "");
    var absent = pod("bucket/a", "", "linkerd");
    List.of(nested, absent).forEach(it -> it.withObject("/spec").put("nodeName", "n"));

    assertThatThrownBy(() -> wire(nested)).hasMessageContainingAll("ORDERS_DB_", "nodeName");
    assertThatThrownBy(() -> wire(absent)).hasMessageContaining("no container \"linkerd\"");
  }

  @Test
  void refusesMoreThanItCanWireAtOnce() {
    var uses = IntStream.range(0, 1001).mapToObj(i -> "secret/s" + i).collect(joining(","));

    assertThatThrownBy(() -> wire(pod(uses, "", ""))).hasMessageContaining("at most 2000");
  }

  private static ObjectNode pod(String uses, String env, String containers) {
    var pod =
        (ObjectNode)
            Json.read(
                """
        {"apiVersion": "v1", "kind": "Pod",
         "spec": {"initContainers": [{"name": "migrate"}], "containers": [{"name": "app"}]}}""");
    pod.withObject("/metadata/annotations")
        .put(PodBindingRequest.USES, uses)
        .put(PodBindingRequest.ENV, env)
        .put(PodBindingRequest.CONTAINERS, containers);
    return pod;
  }

  private static ObjectNode wire(ObjectNode pod) {
    new PodWiring(VariableNames.RELAXED).rules().forEach(rule -> rule.apply("CREATE", "shop", pod));
    return pod;
  }
}
