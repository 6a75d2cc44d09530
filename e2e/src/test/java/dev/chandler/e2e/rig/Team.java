package dev.chandler.e2e.rig;

import static dev.chandler.e2e.rig.Rig.eventually;

import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.Secrets;
import dev.chandler.operator.install.Manifests;
import dev.chandler.operator.wiring.Wants;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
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
        "{region: us-east-1, endpoint: '%s', namespaces: {}, %s}"
            .formatted(rig.gateway().address(), fields));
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
    var type = KindType.named(kind).orElseThrow();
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

  public Status status(String kind, String name) {
    return object(kind, name).require().status();
  }

  public Status awaitReady(String kind, String name) {
    await(kind, name, Reason.Proven);
    return status(kind, name);
  }

  /** Waits until the present spec has this reason. Returns the message that goes with it. */
  public String await(String kind, String name, Reason reason) {
    var said =
        eventually()
            .until(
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

  /** The cloud, with the credentials in an Identity's Secret. */
  public Cloud cloudAs(String identity) {
    var keys = Json.read(secret(identity + "-identity").get("credentials.json"));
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
                .addToAnnotations(Wants.USES, uses)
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

  public void awaitRunning(String pod) {
    eventually().until(() -> pod(pod).getStatus().getPhase(), "Running"::equals);
  }

  /** Runs a command of the CLI in this namespace, with text on its standard input. */
  public Outcome chandler(String input, String command, String... arguments) {
    return rig.run(
        input,
        Stream.concat(
                Stream.of(Rig.CHECKOUT.resolve("chandler").toString(), command, "-n", namespace),
                Stream.of(arguments))
            .toList());
  }

  /** What all of this team's derived cloud names contain. */
  public String prefix() {
    return namespace + "-";
  }

  /** The Ledger of one of its objects. */
  public Secret ledger(String kind, String name) {
    return rig.kube().secrets().inNamespace(Manifests.NAMESPACE).list().getItems().stream()
        .filter(
            it ->
                it.getMetadata()
                    .getAnnotations()
                    .getOrDefault("chandler.dev/address", "")
                    .endsWith("/" + namespace + "/" + kind + "/" + name))
        .findFirst()
        .orElse(null);
  }
}
