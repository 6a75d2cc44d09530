package dev.chandler.manifests.files;

import dev.chandler.api.CloudSpec;
import dev.chandler.core.kind.CloudKind;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.DocumentSource;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.schema.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads manifests from files, and checks all that can be checked with no cluster. */
public record ManifestReader(Kinds kinds, List<ManifestRule> rules) {
  public ManifestReader with(ManifestRule rule) {
    return new ManifestReader(kinds, Stream.concat(rules.stream(), Stream.of(rule)).toList());
  }

  /** Reads and checks files and folders. */
  public ManifestSet read(List<Path> paths, boolean recursive, Optional<String> namespace) {
    return read(List.of(new FileSource(paths, recursive)), namespace);
  }

  /**
   * Reads and checks the objects of these sources together.
   *
   * @param namespace if given, the only namespace that objects may name
   */
  public ManifestSet read(List<DocumentSource> sources, Optional<String> namespace) {
    var input = parse(sources);
    var manifests = input.manifests();
    var errors = new ArrayList<>(input.errors());
    var objects = FileObjects.of(kinds, manifests);
    var sound = new ArrayList<Manifest>();
    for (var manifest : manifests) {
      if (!errors.addAll(errors(manifest, objects))) {
        sound.add(manifest);
      }
    }
    var findings = rules.stream().map(it -> it.checkTogether(sound, objects)).toList();
    findings.forEach(it -> errors.addAll(it.errors()));
    checkTogether(manifests, namespace, errors);
    checkCloudNames(manifests, errors);
    errors.sort(Comparator.comparing(InputError::file).thenComparingInt(InputError::line));
    return new ManifestSet(
        manifests,
        withEachListOnce(errors),
        findings.stream().flatMap(it -> it.warnings().stream()).toList(),
        findings.stream().flatMap(it -> it.notes().stream()).toList(),
        findings.stream().flatMap(it -> it.unreached().stream()).toList());
  }

  private List<InputError> errors(Manifest manifest, FileObjects objects) {
    return new ManifestCheck(kinds, manifest).errors(objects, rules);
  }

  public ManifestSet readSamples(List<Path> paths, boolean recursive) {
    return readSamples(List.of(new FileSource(paths, recursive)));
  }

  /** Reads sample objects, which will not be applied and so need only an apiVersion and a kind. */
  public ManifestSet readSamples(List<DocumentSource> sources) {
    var input = parse(sources);
    var errors = new ArrayList<>(input.errors());
    input
        .manifests()
        .forEach(manifest -> errors.addAll(new ManifestCheck(kinds, manifest).errorsOfType()));
    return new ManifestSet(input.manifests(), errors);
  }

  private ManifestSet parse(List<DocumentSource> sources) {
    var errors = new ArrayList<InputError>();
    var manifests = new ArrayList<Manifest>();
    for (var source : sources) {
      for (var document : source.documents(errors)) {
        errors.addAll(leadingZeros(document));
        document.objects().forEach(it -> manifests.add(Manifest.of(it, kinds)));
      }
    }
    return new ManifestSet(manifests, errors);
  }

  /**
   * Reports numbers with a leading zero. File modes are exempt, because everyone writes and reads
   * them as octal.
   */
  private static List<InputError> leadingZeros(Document document) {
    return document.leadingZeros().entrySet().stream()
        .filter(
            it ->
                !(it.getKey().matches("(?s).*(\\bm|M)ode") && it.getValue().matches("0[0-7]{3,4}")))
        .map(
            it ->
                document.error(
                    it.getKey(),
                    it.getValue()
                        + " has a leading zero, which some tools read as octal; drop the zero, put it in quotes if it is text, or start it with 0o if it is octal"))
        .toList();
  }

  /** Keeps each list of valid names only in the first error that has it. */
  private static List<InputError> withEachListOnce(List<InputError> errors) {
    var given = new HashSet<String>();
    return errors.stream()
        .map(
            it ->
                new InputError(
                    it.file(),
                    it.line(),
                    it.field(),
                    Spelling.withoutRepeatedList(it.message(), given)))
        .toList();
  }

  /** The errors of one object, checked without any other object. */
  public List<InputError> check(Document document) {
    return errors(Manifest.of(document, kinds), FileObjects.of(kinds, List.of()));
  }

  private static void checkTogether(
      List<Manifest> manifests, Optional<String> namespace, List<InputError> errors) {
    var first = new HashMap<List<String>, Document>();
    for (var manifest : manifests) {
      var document = manifest.document();
      var own = manifest.namespace().or(() -> namespace).orElse("");
      if (namespace.isPresent() && !namespace.get().equals(own)) {
        errors.add(
            document.error(
                "metadata.namespace",
                "is \"" + own + "\", but --namespace is \"" + namespace.get() + "\""));
      }
      var twin =
          first.putIfAbsent(
              List.of(manifest.apiVersion(), manifest.kind(), own, manifest.name()), document);
      if (twin != null && !manifest.name().isEmpty()) {
        errors.add(
            document.error(
                "metadata.name",
                manifest + " is declared twice; it is also at " + twin.placeOf("metadata.name")));
      }
    }
  }

  private static void checkCloudNames(List<Manifest> manifests, List<InputError> errors) {
    var first = new HashMap<List<String>, Manifest>();
    for (var manifest : manifests) {
      var spec = manifest.tree().path("spec");
      if (manifest.kindType().map(KindType::logic).orElse(null) instanceof CloudKind<?> cloud
          && spec.path("name").isTextual()) {
        var twin =
            first.putIfAbsent(
                List.of(
                    manifest.kind(),
                    spec.path("account").asText(CloudSpec.DEFAULT_ACCOUNT),
                    spec.path("name").asText(),
                    cloud.nameScope(spec, manifest.namespace().orElse(""))),
                manifest);
        if (twin != null) {
          errors.add(
              manifest
                  .document()
                  .error(
                      "spec.name",
                      "is also the name of "
                          + twin
                          + " at "
                          + twin.document().placeOf("spec.name")));
        }
      }
    }
  }
}
