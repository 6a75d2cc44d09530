package dev.chandler.cli.plan;

import com.google.common.collect.Sets;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.api.PlanRequest.PlannedField;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.cli.apply.FieldOwners;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.manifests.files.Manifest;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The changes in the files that the operator does not plan: a Namespace's labels, and a removed
 * Namespace, Account, Preset or Recipe. Where the user may not read such an object, the earlier
 * files are taken to be what the cluster has.
 */
final class FileChanges {
  /** The API server sets this label, whatever a manifest says. */
  private static final String NAME_LABEL = "kubernetes.io/metadata.name";

  private final Function<Manifest, Optional<HasMetadata>> cluster;
  private final List<Result> results = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /**
   * Compares the files.
   *
   * @param cluster reads a cluster-scoped object
   */
  FileChanges(
      List<Manifest> manifests,
      List<Manifest> before,
      Function<Manifest, Optional<HasMetadata>> cluster) {
    this.cluster = cluster;
    manifests.stream()
        .filter(FileChanges::isNamespace)
        .forEach(it -> compareLabels(it, twinIn(before, it)));
    before.stream()
        .filter(
            it -> isNamespace(it) || it.kindType().filter(kind -> !kind.isManaged()).isPresent())
        .filter(it -> twinIn(manifests, it).isEmpty() && mayExist(it))
        .forEach(this::addRemoval);
  }

  List<Result> results() {
    return List.copyOf(results);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  private static boolean isNamespace(Manifest manifest) {
    return manifest.apiVersion().equals("v1") && manifest.kind().equals("Namespace");
  }

  private static Optional<Manifest> twinIn(List<Manifest> others, Manifest manifest) {
    return others.stream()
        .filter(it -> it.apiVersion().equals(manifest.apiVersion()))
        .filter(it -> it.kind().equals(manifest.kind()) && it.name().equals(manifest.name()))
        .findFirst();
  }

  private void compareLabels(Manifest namespace, Optional<Manifest> earlier) {
    var declared = earlier.map(FileChanges::labelsOf).orElse(Map.of());
    try {
      cluster
          .apply(namespace)
          .ifPresent(
              live ->
                  addLabels(
                      namespace,
                      live.getMetadata().getLabels(),
                      Sets.union(declared.keySet(), FieldOwners.appliedLabels(live))));
    } catch (KubernetesClientException e) {
      requireForbidden(e);
      if (earlier.isPresent()) {
        addLabels(namespace, declared, declared.keySet());
      } else {
        warnings.add("you may not read " + namespace + ", so its labels were not compared");
      }
    }
  }

  /**
   * A selector may ask for a label or for its absence, so any change has both marks of access.
   *
   * @param applied the labels that go if the file lacks them; the others are someone else's
   */
  private void addLabels(Manifest namespace, Map<String, String> present, Set<String> applied) {
    var wanted = labelsOf(namespace);
    var marks = marks(Impact.EITHER_WAY);
    var fields =
        new TreeSet<>(Sets.union(wanted.keySet(), applied))
            .stream()
                .filter(it -> !it.equals(NAME_LABEL))
                .map(
                    it ->
                        new PlannedField(
                            it,
                            json(present.get(it)),
                            json(wanted.get(it)),
                            false,
                            marks,
                            List.of()))
                .filter(it -> !it.before().equals(it.after()))
                .toList();
    if (!fields.isEmpty()) {
      add(
          namespace,
          new PlannedAction("update", "labels", false, fields, marks),
          "Labels decide which Accounts admit a namespace, and what is shared with it. Objects were planned with the labels that it has now.");
    }
  }

  private static Map<String, String> labelsOf(Manifest namespace) {
    var labels = new HashMap<String, String>();
    namespace
        .tree()
        .at("/metadata/labels")
        .forEachEntry((key, it) -> labels.put(key, it.asText("")));
    return labels;
  }

  private static String json(@Nullable String value) {
    return value == null ? "" : Json.write(value);
  }

  private boolean mayExist(Manifest manifest) {
    try {
      return cluster.apply(manifest).isPresent();
    } catch (KubernetesClientException e) {
      requireForbidden(e);
      return true;
    }
  }

  private static void requireForbidden(KubernetesClientException e) {
    if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
      throw e;
    }
  }

  private void addRemoval(Manifest removed) {
    if (isNamespace(removed)) {
      var marks = marks(Set.of(Impact.LOSES_DATA, Impact.INTERRUPTS_SERVICE));
      add(
          removed,
          new PlannedAction(
              "delete", "the namespace and all that is in it", true, List.of(), marks),
          "removed: every object in it is deleted, even one that is still in the files or never was. That destroys the resources of those that are throwaway, or whose deletionPolicy is Delete.");
    } else {
      var marks = marks(Impact.onAccess(false, !removed.kind().equals("Preset")));
      add(
          removed,
          new PlannedAction("delete", removed.toString(), false, List.of(), marks),
          "removed: it stays until no object uses it. Objects were planned as if it were still there.");
    }
  }

  private static List<String> marks(Set<Impact> impacts) {
    return Marks.inOrder(impacts.stream().map(Impact::mark));
  }

  private void add(Manifest manifest, PlannedAction action, String note) {
    results.add(
        new Result(
            manifest.kind(), manifest.name(), "", false, List.of(action), note, "", List.of()));
  }
}
