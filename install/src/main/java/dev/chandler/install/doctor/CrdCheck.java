package dev.chandler.install.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.chandler.api.Api;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.Crds;
import dev.chandler.api.HistoryRequest;
import dev.chandler.api.ImportRequest;
import dev.chandler.api.PlanRequest;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Compares the cluster's CRDs with this CLI's. Fields are only ever added, so the side that lacks a
 * field is the older.
 */
public record CrdCheck(KubernetesClient client) {
  private static final String INSTALL =
      "Run chandler install, or upgrade the Helm chart, from this release.";

  public List<Finding> findings() {
    var all = new Check("crds", Api.GROUP);
    return all.inCluster(
        () -> {
          var types =
              Stream.<Class<? extends HasMetadata>>concat(
                      AllKinds.OFFLINE.stream().map(KindType::objectType),
                      Stream.of(
                          PlanRequest.class,
                          ImportRequest.class,
                          CleanupRequest.class,
                          HistoryRequest.class))
                  .toList();
          var findings = new ArrayList<Finding>();
          var absent = new ArrayList<String>();
          for (var type : types) {
            var plural = HasMetadata.getPlural(type);
            var live =
                client
                    .apiextensions()
                    .v1()
                    .customResourceDefinitions()
                    .withName(plural + "." + Api.GROUP)
                    .get();
            if (live == null) {
              absent.add(plural);
            } else {
              compared(type, live).ifPresent(findings::add);
            }
          }
          if (!absent.isEmpty()) {
            findings.add(all.failed("there is no CRD for " + String.join(", ", absent), INSTALL));
          }
          return findings.isEmpty()
              ? List.of(all.passed("all " + types.size() + " have this CLI's fields"))
              : findings;
        });
  }

  private Optional<Finding> compared(
      Class<? extends HasMetadata> type, CustomResourceDefinition live) {
    var check = new Check("crds", live.getMetadata().getName());
    if (live.isMarkedForDeletion()) {
      return Optional.of(
          check.failed("is being deleted", "Wait until it has gone. Then: " + INSTALL));
    }
    var own =
        fields(
            client
                .getKubernetesSerialization()
                .convertValue(Crds.of(type), CustomResourceDefinition.class));
    var theirs = fields(live);
    if (theirs.isEmpty()) {
      return Optional.of(check.failed("does not serve " + Api.VERSION, INSTALL));
    }
    if (!theirs.containsAll(own)) {
      return Optional.of(
          check.failed(
              "is older than this CLI: it lacks " + ShortList.of(Sets.difference(own, theirs)),
              INSTALL));
    }
    return Optional.of(Sets.difference(theirs, own))
        .filter(more -> !more.isEmpty())
        .map(
            more ->
                check.warning(
                    "is newer than this CLI: it has " + ShortList.of(more),
                    "Use the CLI of the operator's release."));
  }

  /**
   * Returns a CRD's field paths, such as {@code spec.tags}, and an entry such as {@code
   * spec.engine=mysql} for each value of an enum.
   */
  private Set<String> fields(CustomResourceDefinition crd) {
    var paths = new TreeSet<String>();
    crd.getSpec().getVersions().stream()
        .filter(it -> it.getName().equals(Api.VERSION) && it.getServed())
        .map(it -> client.getKubernetesSerialization().convertValue(it.getSchema(), JsonNode.class))
        .forEach(schema -> collect(schema.path("openAPIV3Schema"), "", paths));
    return paths;
  }

  private static void collect(JsonNode schema, String path, Set<String> paths) {
    for (var field : schema.path("properties").properties()) {
      var inner = path.isEmpty() ? field.getKey() : path + "." + field.getKey();
      paths.add(inner);
      collect(field.getValue(), inner, paths);
    }
    schema.path("enum").forEach(value -> paths.add(path + "=" + value.asText()));
    Stream.of("items", "additionalProperties")
        .filter(schema::has)
        .forEach(part -> collect(schema.path(part), path + "[]", paths));
  }
}
