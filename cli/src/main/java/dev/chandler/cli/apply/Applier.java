package dev.chandler.cli.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.chandler.api.Annotations;
import dev.chandler.core.Json;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.files.ManifestSet;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.dsl.ServerSideApplicable;
import io.fabric8.kubernetes.client.dsl.WritableOperation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Applies manifests with server-side apply, once the API server has accepted all in a dry run. */
public record Applier(KubernetesClient client, List<Manifest> manifests) {
  private static final String CRD = "CustomResourceDefinition";

  /** Matches the API server's message when RBAC denies a request. */
  private static final Pattern NO_RIGHT =
      Pattern.compile("is forbidden: User \"[^\"]*\" cannot \\w+ resource");

  /** The kinds that are applied first, since the API server refuses other objects without them. */
  private static final List<String> FIRST = List.of("Namespace", CRD, "ServiceAccount");

  /**
   * Applies every manifest, and returns the objects as they now are.
   *
   * @param told receives a line of output for each object
   */
  List<GenericKubernetesResource> apply(Consumer<String> told) {
    check(manifest -> refusal(manifest, object(manifest)));
    var order =
        Comparator.<Manifest>comparingInt(
            it -> FIRST.contains(it.kind()) ? FIRST.indexOf(it.kind()) : FIRST.size());
    return manifests.stream().sorted(order).map(manifest -> apply(manifest, told)).toList();
  }

  /**
   * Runs the checks that {@link #apply} runs before it applies anything. The user who plans may
   * have fewer permissions than the user who applies, so the approval annotation is left out, and a
   * missing permission is only noted.
   */
  public void checkAsPlanned(Consumer<String> notes) {
    check(
        manifest -> {
          var object = object(manifest);
          object.getMetadata().getAnnotations().remove(Annotations.APPROVE);
          var refusal = refusal(manifest, object);
          if (refusal.filter(Applier::isDenialOfRight).isEmpty()) {
            return refusal;
          }
          notes.accept(
              "note: you may not apply "
                  + manifest
                  + ", so the cluster's policies and quotas were not tried on it");
          return Optional.empty();
        });
  }

  /** Whether a message of the API server's is RBAC's, and not that of a policy or a quota. */
  public static boolean isDenialOfRight(String message) {
    return NO_RIGHT.matcher(message).find();
  }

  private void check(Function<Manifest, Optional<String>> refusal) {
    client.getKubernetesVersion();
    var errors =
        manifests.stream()
            .flatMap(
                manifest ->
                    refusal
                        .apply(manifest)
                        .map(why -> manifest.document().error("", manifest + ": " + why))
                        .stream())
            .toList();
    if (!errors.isEmpty()) {
      throw ManifestSet.failure(errors);
    }
  }

  private GenericKubernetesResource apply(Manifest manifest, Consumer<String> told) {
    var resource = client.resource(object(manifest));
    var before = resource.get();
    if (before != null) {
      FieldOwners.takeOverFromKubectl(client, before);
    }
    var after = serverSide(resource).serverSideApply();
    told.accept(
        manifest
            + (before == null
                ? " created"
                : intent(before).equals(intent(after)) ? " unchanged" : " configured")
            + Optional.ofNullable(after.getMetadata().getNamespace())
                .map(it -> " in namespace " + it)
                .orElse(""));
    if (manifest.kind().equals(CRD)) {
      resource.waitUntilCondition(Applier::isEstablished, 1, TimeUnit.MINUTES);
    }
    return after;
  }

  private Optional<String> refusal(Manifest manifest, GenericKubernetesResource object) {
    if (client.getApiResources(manifest.apiVersion()) == null
        || !client.supports(manifest.apiVersion(), manifest.kind())) {
      var defined =
          manifests.stream()
              .anyMatch(
                  it ->
                      it.kind().equals(CRD)
                          && it.tree().at("/spec/names/kind").asText().equals(manifest.kind()));
      var hint = manifest.kindType().isPresent() ? ". Is Chandler installed in it?" : "";
      return defined
          ? Optional.empty()
          : Optional.of(
              "the cluster has no kind " + manifest.kind() + " in " + manifest.apiVersion() + hint);
    }
    try {
      serverSide(client.resource(object).dryRun()).serverSideApply();
      return Optional.empty();
    } catch (KubernetesClientException e) {
      if (e.getCode() == 404) {
        var namespace = manifest.namespace().orElse(client.getNamespace());
        if (!declares("Namespace", namespace)) {
          throw new AbsentNamespace(namespace).failure();
        }
        return refusalElsewhere(object);
      }
      var account = manifest.tree().at("/spec/serviceAccountName").asText();
      var lacksAccount =
          e.getCode() == 403
              && ClusterOptions.describe(e).contains("error looking up service account")
              && declares("ServiceAccount", account);
      return lacksAccount ? Optional.empty() : Optional.of(ClusterOptions.describe(e));
    }
  }

  /**
   * Tries an object in the default namespace, because its own namespace does not exist yet. Only
   * errors in the object itself count.
   */
  private Optional<String> refusalElsewhere(GenericKubernetesResource object) {
    object.getMetadata().setNamespace("default");
    try {
      client
          .resource(object)
          .dryRun()
          .fieldValidation(FieldValidateable.Validation.STRICT)
          .create();
      return Optional.empty();
    } catch (KubernetesClientException e) {
      return e.getCode() == 400 || e.getCode() == 422
          ? Optional.of(ClusterOptions.describe(e))
          : Optional.empty();
    }
  }

  private boolean declares(String kind, String name) {
    return manifests.stream().anyMatch(it -> it.kind().equals(kind) && it.name().equals(name));
  }

  private static <T> ServerSideApplicable<T> serverSide(WritableOperation<T> resource) {
    return resource
        .fieldValidation(FieldValidateable.Validation.STRICT)
        .fieldManager(FieldOwners.MANAGER)
        .forceConflicts();
  }

  private GenericKubernetesResource object(Manifest manifest) {
    return client
        .getKubernetesSerialization()
        .convertValue(manifest.desired(), GenericKubernetesResource.class);
  }

  private static List<Object> intent(GenericKubernetesResource object) {
    var metadata = object.getMetadata();
    return List.of(
        metadata.getLabels(),
        Maps.filterKeys(metadata.getAnnotations(), key -> !key.equals(Manifest.LAST_APPLIED)),
        Maps.filterKeys(object.getAdditionalProperties(), key -> !key.equals("status")));
  }

  private static boolean isEstablished(@Nullable GenericKubernetesResource crd) {
    return crd != null
        && Json.convert(crd, JsonNode.class)
            .at("/status/conditions")
            .valueStream()
            .anyMatch(
                it ->
                    it.path("type").asText().equals("Established")
                        && it.path("status").asText().equals("True"));
  }
}
