package dev.chandler.operator.rollout;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.environment.PodContents;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.secrets.Checksum;
import dev.chandler.operator.sharing.SharedCopy;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.reconciler.cluster.ObjectLookup;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** What Chandler can roll: a Deployment, a StatefulSet, a DaemonSet or an Argo Rollout. */
public record Workload(ObjectKey key, JsonNode json) {
  /** The workload kinds that every cluster has. */
  public static final List<Class<? extends HasMetadata>> TYPES =
      List.of(Deployment.class, StatefulSet.class, DaemonSet.class);

  /**
   * The workload annotation that records the checksum of each Secret and ConfigMap that the pods
   * started with. Writing it does not trigger a rollout.
   */
  public static final String STARTED_WITH = Api.GROUP + "/secrets";

  static Workload of(HasMetadata object, KubernetesClient client) {
    return new Workload(
        ObjectKey.of(object),
        client.getKubernetesSerialization().convertValue(object, JsonNode.class));
  }

  /**
   * Returns the checksums of the sources whose changes roll this workload: those that it is wired
   * to, and any Secret published by Chandler that its pod spec names.
   */
  SortedMap<String, String> checksums(ObjectLookup lookups, Checksum checksum) {
    var wired = wired();
    var checksums = new TreeMap<String, String>();
    for (var source : sources()) {
      var found =
          source.isConfigMap()
              ? lookups.configMap(key.namespace(), source.name()).map(checksum::of)
              : lookups
                  .secret(key.namespace(), source.name())
                  .filter(it -> wired.contains(source) || Secrets.isPublished(it))
                  .map(checksum::of);
      found.ifPresent(it -> checksums.put(recordedAs(source), it));
    }
    return checksums;
  }

  /** Returns the names under which {@link #STARTED_WITH} may have a checksum. */
  Set<String> followed() {
    return sources().stream().map(Workload::recordedAs).collect(toSet());
  }

  /** No Secret has a slash in its name, so a Secret and a ConfigMap never share an entry. */
  private static String recordedAs(Source source) {
    return (source.isConfigMap() ? "configmap/" : "") + source.name();
  }

  /** Returns the sources whose changes might roll this workload, or none if it has opted out. */
  private Set<Source> sources() {
    if (hasOptedOut()) {
      return Set.of();
    }
    var named = secretsIn(json.at("/spec/template")).stream().map(Source::secret);
    return Sets.union(wired(), named.collect(toSet()));
  }

  boolean hasOptedOut() {
    return optsOut(json) || optsOut(json.at("/spec/template"));
  }

  /** Whether a change to the pod template replaces no pod until someone acts. */
  boolean isHeld() {
    return json.at("/spec/paused").asBoolean()
        || json.at("/spec/updateStrategy/type").asText().equals("OnDelete");
  }

  private static boolean optsOut(JsonNode object) {
    return object
        .at("/metadata/annotations")
        .path(Annotations.ROLL)
        .asText()
        .equalsIgnoreCase("false");
  }

  /** The Secrets that the spec of a pod or a pod template names. */
  public static Set<String> secretsIn(JsonNode pod) {
    return new HashSet<>(new PodContents(pod).secrets().values());
  }

  private Set<Source> wired() {
    return request().uses().stream().flatMap(use -> use.sources().stream()).collect(toSet());
  }

  /** The copies of other namespaces' Secrets that its pods need. */
  List<SharedCopy> copies() {
    return request().copiesIn(key.namespace());
  }

  private PodBindingRequest request() {
    try {
      return PodBindingRequest.of(json.at("/spec/template"), key.namespace());
    } catch (PodBindingRequest.Invalid refusedAtAdmission) {
      return new PodBindingRequest(List.of(), List.of(), List.of());
    }
  }

  Map<String, String> startedWith() {
    return Splitter.on(',')
        .splitToStream(json.at("/metadata/annotations").path(STARTED_WITH).asText())
        .map(Splitter.on('=')::splitToList)
        .filter(it -> it.size() == 2)
        .collect(toMap(List::getFirst, List::getLast, (first, _) -> first));
  }

  /**
   * Whether the pods started before one of these sources changed. A source with no recorded
   * checksum does not count as changed.
   */
  boolean isBehind(Map<String, String> checksums) {
    return !Maps.difference(startedWith(), checksums).entriesDiffering().isEmpty();
  }

  /**
   * Returns the checksum annotation of pods that a rollout created with the Secrets' current
   * values. Returns empty if the workload still has to be rolled.
   */
  Optional<String> checksumOfCurrentPods(ObjectLookup lookups, Checksum checksum) {
    return isBehind(checksums(lookups, checksum))
        ? Optional.empty()
        : Optional.of(Json.digest(startedWith()));
  }
}
