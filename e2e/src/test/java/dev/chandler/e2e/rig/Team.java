package dev.chandler.e2e.rig;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.sandbox.client.Cloud;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EphemeralContainer;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** One test's namespace. Its name starts the cloud name of all that is declared in it. */
public record Team(Rig rig, String namespace) {
  public Team {
    var kube = rig.kube();
    kube.resource(
            new NamespaceBuilder().withNewMetadata().withName(namespace).endMetadata().build())
        .serverSideApply();
    kube.resource(
            new ServiceAccountBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName("default")
                .endMetadata()
                .build())
        .serverSideApply();
  }

  public static String manifest(String kind, String name, String spec) {
    return "---\n{apiVersion: chandler.dev/v1, kind: %s, metadata: {name: %s}, spec: %s}\n"
        .formatted(kind, name, spec);
  }

  /** Applies one of Chandler's objects, with its spec in YAML's flow style. */
  public void declare(String kind, String name, String spec) {
    apply(manifest(kind, name, spec));
  }

  /** Declares an Account named as the namespace is, and open to all, with further fields. */
  public void declareAccount(String fields) {
    declare(
        "Account",
        namespace,
        "{region: us-east-1, endpoint: '%s', namespaces: {}, network: %s, %s}"
            .formatted(rig.gateway().address(), Json.write(rig.network()), fields));
  }

  /** Declares an object and waits for it. Returns its cloud name. */
  public String provision(String kind, String name, String spec) {
    declare(kind, name, spec);
    return awaitReady(kind, name).name();
  }

  public void apply(String yaml) {
    var object =
        rig.kube()
            .getKubernetesSerialization()
            .unmarshal(
                yaml.startsWith("---") ? yaml : "---\n" + yaml, GenericKubernetesResource.class);
    rig.kube()
        .resource(object)
        .inNamespace(namespace)
        .fieldManager("test")
        .forceConflicts()
        .serverSideApply();
  }

  public io.fabric8.kubernetes.client.dsl.Resource<? extends ChandlerObject<?>> object(
      String kind, String name) {
    var type = AllKinds.OFFLINE.get(kind);
    var objects = rig.kube().resources(type.objectType());
    return (type.isCloud() ? objects.inNamespace(namespace) : objects).withName(name);
  }

  /** Deletes an object, and waits until it has gone. */
  public void delete(String kind, String name) {
    object(kind, name).delete();
    eventually().until(() -> object(kind, name).get() == null);
  }

  public void annotate(String kind, String name, String key, String value) {
    object(kind, name)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            Json.write(Map.of("metadata", Map.of("annotations", Map.of(key, value)))));
  }

  /** Asks for a check against the cloud, and waits until one pass has made it. */
  public void reconcile(String kind, String name) {
    annotate(kind, name, Annotations.RECONCILE, UUID.randomUUID().toString());
    eventually().until(() -> !object(kind, name).require().awaitsReconcile());
  }

  /** Approves the plan that is held, and waits until the object is Ready. */
  public void approve(String kind, String name) {
    annotate(kind, name, Annotations.APPROVE, status(kind, name).plan().id());
    awaitReady(kind, name);
  }

  /** Applies a spec whose plan must be held, with nothing written. Returns what the status says. */
  public String assertHeld(String kind, String name, String spec) {
    var writes = rig.writes(prefix() + name);
    declare(kind, name, spec);
    var said = await(kind, name, Reason.AwaitingApproval);
    assertThat(rig.writes(prefix() + name)).isEqualTo(writes);
    return said;
  }

  /** Puts a Ledger back as it was when it was read. */
  public void restore(Secret ledger) {
    rig.kube()
        .resource(ledger.edit().editMetadata().withResourceVersion(null).endMetadata().build())
        .update();
  }

  /** Compares an object with the cloud, which must leave it Ready with no write. */
  public void assertNoDrift(String kind, String name) {
    var writes = rig.writes(prefix());
    reconcile(kind, name);
    assertThat(status(kind, name).is(Status.READY)).as("%s", status(kind, name)).isTrue();
    assertThat(rig.writes(prefix())).isEqualTo(writes);
    assertThat(events(name)).noneMatch(it -> it.contains("Drifted"));
  }

  /** All that is shown of an object: its manifest, status and Events, and the logs. */
  public String exposed(String kind, String name) {
    return rig.kube().getKubernetesSerialization().asJson(object(kind, name).require())
        + events(name)
        + rig.read("operator.log")
        + rig.read("gateway.log")
        + rig.read("calls.jsonl");
  }

  public Clients clients(String secret) {
    return new Clients(secret(secret));
  }

  public void deploy(String name, String uses) {
    deploy(name, uses, 1);
  }

  public void deploy(String name, String uses, int replicas) {
    apply(
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: %1$s}, spec: {replicas: %3$d, selector: {matchLabels: {app: %1$s}}, template: {metadata: {labels: {app: %1$s}, annotations: {chandler.dev/uses: '%2$s'}}, spec: {containers: [{name: app, image: app}]}}}}"
            .formatted(name, uses, replicas));
  }

  public io.fabric8.kubernetes.client.dsl.Resource<Deployment> deployment(String name) {
    return rig.kube().apps().deployments().inNamespace(namespace).withName(name);
  }

  public void patchDeployment(String name, Map<String, Object> patch) {
    deployment(name).patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(patch));
  }

  /** Waits until the operator knows what a Deployment's pods were started with. */
  public void awaitFollowed(String name) {
    eventually()
        .until(
            () ->
                deployment(name)
                    .require()
                    .getMetadata()
                    .getAnnotations()
                    .containsKey("chandler.dev/secrets"));
  }

  public String checksum(String name) {
    return deployment(name)
        .require()
        .getSpec()
        .getTemplate()
        .getMetadata()
        .getAnnotations()
        .get("chandler.dev/checksum");
  }

  /** How many pod templates a Deployment has had. */
  public int replicaSets(String name) {
    return rig.kube()
        .apps()
        .replicaSets()
        .inNamespace(namespace)
        .withLabel("app", name)
        .list()
        .getItems()
        .size();
  }

  public Status status(String kind, String name) {
    return object(kind, name).require().status();
  }

  public Status awaitReady(String kind, String name) {
    await(kind, name, Reason.Proven);
    return status(kind, name);
  }

  /** Waits until the present spec has this reason. Returns the message that goes with it. */
  public String await(String kind, String name, Reason reason) {
    // Other reasons may last only a moment.
    var waiting =
        reason == Reason.Proven ? eventually() : eventually().pollInterval(Duration.ofMillis(200));
    var said =
        waiting.until(
            () -> headline(object(kind, name).require()), it -> it.startsWith(reason + ": "));
    return said.substring(reason.name().length() + 2);
  }

  private static String headline(ChandlerObject<?> object) {
    return object
        .status()
        .condition(Status.READY)
        .filter(it -> it.observedGeneration() == object.getMetadata().getGeneration())
        .map(it -> it.reason() + ": " + it.message())
        .orElse("unseen");
  }

  public io.fabric8.kubernetes.client.dsl.Resource<Secret> secretResource(String name) {
    return rig.kube().secrets().inNamespace(namespace).withName(name);
  }

  public Map<String, String> secret(String name) {
    return Secrets.content(eventually().until(secretResource(name)::get, Objects::nonNull));
  }

  public void createSecret(String name, Map<String, String> content) {
    rig.kube()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .endMetadata()
                .withStringData(content)
                .build())
        .create();
  }

  public void applyConfigMap(String name, Map<String, String> content) {
    apply(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: %s}"
            .formatted(name, Json.write(content)));
  }

  /** The cloud, with the credentials in an Identity's Secret. */
  public Cloud cloudAs(String identity) {
    return cloudFrom(identity + "-identity");
  }

  public Cloud cloudFrom(String secret) {
    var keys = Json.read(secret(secret).get("credentials.json"));
    return rig.cloud()
        .as(
            keys.get("AccessKeyId").asText(),
            keys.get("SecretAccessKey").asText(),
            keys.get("SessionToken").asText());
  }

  /** The Events of an object, as "Type Reason: message". */
  public List<String> events(String name) {
    return rig
        .kube()
        .v1()
        .events()
        .inNamespace(namespace)
        .withField("involvedObject.name", name)
        .list()
        .getItems()
        .stream()
        .map(it -> it.getType() + " " + it.getReason() + ": " + it.getMessage())
        .toList();
  }

  public PodBuilder podUsing(String name, String uses) {
    return new PodBuilder()
        .withMetadata(
            new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(name)
                .addToAnnotations(PodBindingRequest.USES, uses)
                .build())
        .withSpec(
            new PodSpecBuilder()
                .withContainers(new ContainerBuilder().withName("app").withImage("app").build())
                .build());
  }

  public Pod create(PodBuilder pod) {
    return rig.kube().resource(pod.build()).create();
  }

  public Pod pod(String name) {
    return rig.kube().pods().inNamespace(namespace).withName(name).require();
  }

  /** Adds an ephemeral container with {@code kubectl debug}. Returns all that the pod then has. */
  public List<EphemeralContainer> debug(String pod, String container) {
    rig.kubectl(
            "-n", namespace, "debug", pod, "--image=tools", "--profile=restricted", "-c", container)
        .ok();
    return pod(pod).getSpec().getEphemeralContainers();
  }

  public void awaitRunning(String pod) {
    eventually().until(() -> pod(pod).getStatus().getPhase(), "Running"::equals);
  }

  /** Runs a command of the CLI in this namespace, with text on its standard input. */
  public Outcome chandler(String input, String command, String... arguments) {
    return rig.run(
        input,
        Stream.concat(
                Stream.of(rig.cli().toString(), command, "-n", namespace), Stream.of(arguments))
            .toList());
  }

  /** What all of this team's derived cloud names contain. */
  public String prefix() {
    return namespace + "-";
  }

  /** The Ledger of one of its objects. */
  public Secret ledger(String kind, String name) {
    return rig.kube().secrets().inNamespace(Api.NAMESPACE).list().getItems().stream()
        .filter(
            it ->
                it.getMetadata()
                    .getAnnotations()
                    .getOrDefault("chandler.dev/address", "")
                    .endsWith(
                        "/"
                            + (AllKinds.OFFLINE.get(kind).isCloud() ? namespace : "")
                            + "/"
                            + kind
                            + "/"
                            + name))
        .findFirst()
        .orElse(null);
  }
}
