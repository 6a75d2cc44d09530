package dev.chandler.cli.apply;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import dev.chandler.api.ChandlerObject;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.GateReason;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.operator.wiring.PodTemplate;
import dev.chandler.reconciler.cluster.ObjectLookup;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Collects the state of Chandler's objects, and of the workloads that use them. */
record StatusCollector(ObjectLookup lookup) {
  /**
   * The workloads that are waited for. Jobs are left out, since they are not meant to stay ready.
   */
  static final List<Class<? extends HasMetadata>> WORKLOADS =
      List.of(Deployment.class, StatefulSet.class, DaemonSet.class, Pod.class);

  static List<Class<? extends HasMetadata>> types() {
    return Stream.<Class<? extends HasMetadata>>concat(
            AllKinds.OFFLINE.stream().map(KindType::objectType), WORKLOADS.stream())
        .toList();
  }

  /** Returns {@link #types}, and also the types that are shown but never waited for. */
  static List<Class<? extends HasMetadata>> shownTypes() {
    return Stream.concat(
            types().stream(),
            Stream.<Class<? extends HasMetadata>>of(ReplicaSet.class, CronJob.class))
        .toList();
  }

  static boolean isBuiltIn(OwnerReference owner, String... kinds) {
    return owner.getApiVersion().equals("apps/v1") && List.of(kinds).contains(owner.getKind());
  }

  List<Row> rows(List<? extends HasMetadata> objects) {
    return sorted(
        objects.stream().flatMap(it -> alone(ObjectKey.of(it), () -> row(ObjectKey.of(it), it))));
  }

  /** Like {@link #rows}, but each row also has its {@link Links} and its warnings. */
  List<Row> graph(List<? extends HasMetadata> objects) {
    var pods =
        objects.stream()
            .filter(Pod.class::isInstance)
            .map(Pod.class::cast)
            .collect(groupingBy(it -> it.getMetadata().getNamespace()));
    var warnings = new VariableWarnings(lookup);
    var direct =
        objects.stream()
            .filter(it -> !(it instanceof ReplicaSet))
            .flatMap(it -> linked(ObjectKey.of(it), it, List.of(it), pods, warnings));
    var indirect =
        ReplicaSetOwner.among(objects).stream()
            .flatMap(it -> linked(it.key(), it.whole(), it.sets(), pods, warnings));
    return withUsers(sorted(Stream.concat(direct, indirect)));
  }

  /** Shows each link of a row at its other end too. */
  private static List<Row> withUsers(List<Row> rows) {
    var users = ArrayListMultimap.<ObjectKey, Link>create();
    for (var row : rows) {
      for (var link : row.links().uses()) {
        if (!Links.isSetting(link.other())) {
          users.put(
              link.other(), new Link(row.key(), link.other().namespace(), link.meanings(), false));
        }
      }
    }
    return rows.stream().map(it -> it.with(it.links().alsoUsedBy(users.get(it.key())))).toList();
  }

  private Stream<Row> linked(
      ObjectKey key,
      HasMetadata object,
      List<? extends HasMetadata> podOwners,
      Map<String, List<Pod>> pods,
      VariableWarnings warnings) {
    return alone(
        key,
        () ->
            row(key, object)
                .map(it -> warnings.addedTo(it, object))
                .map(
                    it ->
                        it.with(
                            Links.of(
                                key,
                                object,
                                podOwners,
                                pods.getOrDefault(key.namespace(), List.of())))));
  }

  /**
   * Builds one row. A failure gives a Stalled row, so that one malformed object does not hide the
   * others.
   */
  private static Stream<Row> alone(ObjectKey key, Supplier<Optional<Row>> row) {
    try {
      return row.get().stream();
    } catch (RuntimeException e) {
      return Stream.of(
          new Row(
              key.namespace(),
              key.kind(),
              key.name(),
              Row.State.Stalled,
              "It cannot be shown; see kubectl describe",
              List.of()));
    }
  }

  private static List<Row> sorted(Stream<Row> rows) {
    var kinds = types().stream().map(HasMetadata::getKind).toList();
    return rows.sorted(
            Comparator.comparing(Row::namespace)
                .thenComparingInt(
                    it -> kinds.contains(it.kind()) ? kinds.indexOf(it.kind()) : kinds.size())
                .thenComparing(Row::kind)
                .thenComparing(Row::name))
        .toList();
  }

  private Optional<Row> row(ObjectKey key, HasMetadata object) {
    if (object instanceof ChandlerObject<?> ours) {
      return Optional.of(Row.of(ours));
    }
    if (object instanceof Pod pod && needsNoRow(pod)) {
      return Optional.empty();
    }
    var tree = Trees.of(object);
    return PodTemplate.of(tree)
        .filter(PodTemplate::isWired)
        .map(
            template ->
                object instanceof CronJob
                    ? scheduled(key, tree, template)
                    : workload(key, tree, template));
  }

  /**
   * Whether a pod is left out. The pod of a ReplicaSet, StatefulSet or DaemonSet is shown under its
   * workload. The pod of a Job, or of any other owner, has a row until it ends.
   */
  private static boolean needsNoRow(Pod pod) {
    var hasEnded =
        pod.getStatus() != null
            && Stream.of("Succeeded", "Failed")
                .anyMatch(it -> it.equals(pod.getStatus().getPhase()));
    return pod.getMetadata().getOwnerReferences().stream()
        .anyMatch(it -> hasEnded || isBuiltIn(it, "ReplicaSet", "StatefulSet", "DaemonSet"));
  }

  private Row workload(ObjectKey key, JsonNode workload, PodTemplate template) {
    var pods = Pods.of(workload);
    var count = pods.ready() + "/" + pods.wanted() + " pods ready";
    if (pods.rolledOut()) {
      var broken =
          pods.wanted() == 0 || workload.at("/status/phase").asText().equals("Succeeded")
              ? List.<GateReason>of()
              : obstacles(template, key.namespace(), GateReason::inObjects);
      return broken.isEmpty()
          ? new Row(key.namespace(), key.kind(), key.name(), Row.State.Ready, count, List.of())
          : unready(key, count, broken, workload);
    }
    return unready(
        key,
        count,
        Stream.concat(
                obstacles(template, key.namespace(), GateReason::of).stream(),
                absentContainer(template, key.namespace()).stream())
            .toList(),
        workload);
  }

  /**
   * Returns a CronJob's row, which is Ready if its next pod would start. Its running pods have rows
   * of their own. A shared object is not judged, since its copy is made only for the first pod.
   */
  private Row scheduled(ObjectKey key, JsonNode cronJob, PodTemplate template) {
    var schedule = "runs at " + cronJob.at("/spec/schedule").asText();
    var obstacles =
        obstacles(
            template,
            key.namespace(),
            (pod, request, objects) -> GateReason.of(pod, request.withoutShared(), objects));
    return obstacles.isEmpty()
        ? new Row(key.namespace(), key.kind(), key.name(), Row.State.Ready, schedule, List.of())
        : unready(key, schedule, obstacles, cronJob);
  }

  private static Row unready(
      ObjectKey key, String count, List<GateReason> obstacles, JsonNode workload) {
    var why =
        Stream.of(count, GateReason.describe(obstacles), failure(workload))
            .filter(it -> !it.isEmpty())
            .collect(joining("; "));
    var stalled = obstacles.stream().anyMatch(it -> it.nature() == GateReason.Nature.WRONG);
    return new Row(
        key.namespace(),
        key.kind(),
        key.name(),
        stalled ? Row.State.Stalled : Row.State.Waiting,
        why,
        List.of());
  }

  private interface Check {
    List<GateReason> of(Pod pod, PodBindingRequest request, ObjectLookup lookup);
  }

  private List<GateReason> obstacles(PodTemplate template, String namespace, Check check) {
    try {
      return check.of(
          template.toPod(namespace), PodBindingRequest.of(template.pod(), namespace), lookup);
    } catch (PodBindingRequest.Invalid e) {
      return List.of(
          new GateReason(e.annotation() + ": " + e.getMessage(), GateReason.Nature.WRONG));
    } catch (KubernetesClientException mayNotReadSecrets) {
      return List.of();
    }
  }

  /**
   * Reports a container that the annotation names but the template lacks. A webhook may inject it,
   * which only the pods would show, so this does not count as a stall.
   */
  private static Optional<GateReason> absentContainer(PodTemplate template, String namespace) {
    try {
      return PodBindingRequest.of(template.pod(), namespace)
          .absentContainer(template.pod())
          .map(
              it ->
                  new GateReason(
                      PodBindingRequest.CONTAINERS + ": unless a webhook injects it, " + it,
                      GateReason.Nature.MISSING));
    } catch (PodBindingRequest.Invalid shownAlready) {
      return Optional.empty();
    }
  }

  private static String failure(JsonNode workload) {
    return workload
        .at("/status/conditions")
        .valueStream()
        .filter(it -> it.path("type").asText().equals("ReplicaFailure"))
        .map(it -> it.path("message").asText())
        .collect(joining("; "));
  }

  private record Pods(int wanted, int ready, boolean rolledOut) {
    static Pods of(JsonNode workload) {
      var status = workload.path("status");
      var kind = workload.path("kind").asText();
      if (kind.equals("Pod")) {
        var ready =
            status.path("phase").asText().equals("Succeeded")
                || status
                    .path("conditions")
                    .valueStream()
                    .anyMatch(
                        it ->
                            it.path("type").asText().equals("Ready")
                                && it.path("status").asText().equals("True"));
        return new Pods(1, ready ? 1 : 0, ready);
      }
      var daemons = kind.equals("DaemonSet");
      int wanted =
          daemons
              ? status.path("desiredNumberScheduled").asInt()
              : workload.at("/spec/replicas").asInt(1);
      int ready = status.path(daemons ? "numberReady" : "readyReplicas").asInt();
      var seen =
          status.path("observedGeneration").asLong()
              >= workload.at("/metadata/generation").asLong();
      // Only a Deployment must replace all its pods. Other workloads may keep old ones on purpose.
      var replaced =
          !kind.equals("Deployment")
              || (status.path("updatedReplicas").asInt() == wanted
                  && status.path("replicas").asInt() == wanted);
      return new Pods(wanted, ready, seen && replaced && ready >= wanted);
    }
  }
}
