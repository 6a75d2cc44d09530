package dev.chandler.manifests.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Problem;
import dev.chandler.manifests.document.Document;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The objects and patches in the local files of a kustomization, its bases and its components. */
final class Origins {
  /** Beyond this, links between folders make a cycle, which kustomize reports. */
  private static final int MAX_DEPTH = 20;

  private final List<Origin> all = new ArrayList<>();
  private final List<Patch> patches = new ArrayList<>();
  private final NamedFiles files;
  private final Set<Path> open = new HashSet<>();
  private boolean hasRemote;

  private Origins(NamedFiles files) {
    this.files = files;
  }

  static Origins of(KustomizationFile file, NamedFiles files) {
    var origins = new Origins(files);
    origins.add(file, origins.all);
    return origins;
  }

  /**
   * An object that is generated, fetched or renamed by a patch is its own origin. Its earlier names
   * are not known, so any patch of its kind may have changed it.
   */
  Origin find(Document built) {
    return inFiles(built.tree())
        .orElseGet(
            () -> {
              var origin = Origin.of(built);
              return origin.patched(
                  patches.stream()
                      .filter(it -> it.selectsKind(origin.kind()))
                      .flatMap(it -> it.changes().stream())
                      .toList());
            });
  }

  /** Kustomize renames no Namespace or CRD, and gives no namespace to a cluster-scoped object. */
  private Optional<Origin> inFiles(JsonNode built) {
    var name = built.at("/metadata/name").asText();
    var namespace = built.at("/metadata/namespace").asText();
    return all.stream()
        .filter(it -> it.kind().equals(built.path("kind").asText()) && it.names().contains(name))
        .max(
            Comparator.<Origin, Boolean>comparing(it -> it.names().getLast().equals(name))
                .thenComparing(it -> it.namespace().equals(namespace)));
  }

  /** Adds a kustomization's objects, and then changes all the objects as it does. */
  private void add(KustomizationFile file, List<Origin> objects) {
    var folder = file.folder().toAbsolutePath().normalize();
    if (open.size() > MAX_DEPTH || !open.add(folder)) {
      return;
    }
    for (var settings : files.read(file.path())) {
      for (var field : List.of("resources", "bases")) {
        paths(file, settings, field).forEach(it -> objects.addAll(resource(it)));
      }
      paths(file, settings, "components")
          .forEach(it -> KustomizationFile.in(it).ifPresent(each -> add(each, objects)));
      for (var patch : Patch.in(file, settings, files)) {
        // Otherwise its object may be in a file that has not been read.
        if (!hasRemote && files.causes.isEmpty()) {
          patch.lackOfObject(objects).ifPresent(files.causes::add);
        }
        patches.add(patch);
        objects.replaceAll(patch::applyTo);
      }
      objects.replaceAll(it -> it.renamedBy(settings));
    }
    open.remove(folder);
  }

  private List<Origin> resource(Path path) {
    var objects = new ArrayList<Origin>();
    if (Files.isDirectory(path)) {
      KustomizationFile.in(path).ifPresent(it -> add(it, objects));
    } else {
      for (var document : files.read(path)) {
        for (var object : document.objects()) {
          Origin.lackOfName(object).ifPresent(files.causes::add);
          objects.add(Origin.of(object));
        }
      }
    }
    return objects;
  }

  private List<Path> paths(KustomizationFile file, Document settings, String field) {
    var paths = new ArrayList<Path>();
    var entries = settings.tree().path(field);
    for (int i = 0; i < entries.size(); i++) {
      var entry = entries.path(i).asText();
      var path = file.resolve(entry);
      if (Files.exists(path)) {
        paths.add(path);
      } else if (isRemote(entry)) {
        hasRemote = true;
      } else {
        files.noteAbsent(path, settings, Problem.item(field, i));
      }
    }
    return paths;
  }

  private static boolean isRemote(String entry) {
    return entry.contains(":") || entry.startsWith("github.com/");
  }
}
