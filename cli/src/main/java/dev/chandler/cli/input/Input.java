package dev.chandler.cli.input;

import static java.util.stream.Collectors.joining;

import dev.chandler.api.CloudSpec;
import dev.chandler.cli.options.CommandFailure;
import dev.chandler.kinds.document.Document;
import dev.chandler.kinds.document.InputError;
import dev.chandler.kinds.document.Source;
import dev.chandler.kinds.schema.Spelling;
import dev.chandler.sdk.text.Printable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that was read, and all that is wrong with it.
 *
 * @param notes what could not be checked, or is in doubt
 * @param unreached modules that this machine could not fetch, which the operator still may
 */
public record Input(
    List<Manifest> manifests,
    List<InputError> errors,
    List<String> notes,
    List<InputError> unreached) {
  private static final int MAX_ERRORS_SHOWN = 200;

  Input(List<Manifest> manifests, List<InputError> errors) {
    this(manifests, errors, List.of(), List.of());
  }

  /**
   * Reads and checks files and folders.
   *
   * @param namespace if given, the only one that objects may name
   */
  public static Input read(List<Path> paths, boolean recursive, Optional<String> namespace) {
    var input = parse(paths, recursive);
    var manifests = input.manifests();
    var errors = new ArrayList<>(input.errors());
    var presets = new Presets(manifests);
    var sound = new ArrayList<Manifest>();
    for (var manifest : manifests) {
      if (!errors.addAll(ManifestCheck.errors(manifest, presets))) {
        sound.add(manifest);
      }
    }
    var recipes = new Recipes(sound, presets);
    errors.addAll(recipes.errors());
    checkTogether(manifests, namespace, errors);
    checkCloudNames(manifests, errors);
    errors.sort(Comparator.comparing(InputError::file).thenComparingInt(InputError::line));
    return new Input(manifests, withEachListOnce(errors), recipes.notes(), recipes.unreached());
  }

  /** Reads objects that are not to be applied, and so need only say what they are. */
  public static Input readSamples(List<Path> paths, boolean recursive) {
    var input = parse(paths, recursive);
    var errors = new ArrayList<>(input.errors());
    input.manifests().forEach(manifest -> errors.addAll(ManifestCheck.errorsOfType(manifest)));
    return new Input(input.manifests(), errors);
  }

  private static Input parse(List<Path> paths, boolean recursive) {
    var errors = new ArrayList<InputError>();
    var manifests = new ArrayList<Manifest>();
    var seen = new HashSet<Path>();
    for (var path : paths) {
      try {
        for (var file : Source.expand(path, recursive)) {
          if (seen.add(file.toAbsolutePath().normalize())) {
            Source.read(file, errors)
                .ifPresent(
                    source ->
                        source
                            .documents(errors)
                            .forEach(
                                document -> {
                                  errors.addAll(leadingZeros(document));
                                  collect(document, manifests);
                                }));
          }
        }
      } catch (IOException e) {
        errors.add(
            new InputError(
                path.toString(), 0, "", CommandFailure.describe(e).replace(path + ": ", "")));
      }
    }
    return new Input(manifests, errors);
  }

  /** A file's mode is the one number that everyone writes, and reads, as octal. */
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

  /** Each list of valid names is given with the first error that has it, and not with every one. */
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

  /** What is wrong with one object, taken alone. */
  public static List<InputError> check(Document document) {
    return ManifestCheck.errors(new Manifest(document), new Presets(List.of()));
  }

  private static void collect(Document document, List<Manifest> manifests) {
    var tree = document.tree();
    if (tree.path("kind").asText().endsWith("List")
        && (tree.path("items").isArray() || tree.path("items").isNull())) {
      document.items().forEach(item -> collect(item, manifests));
    } else if (!tree.isNull()) {
      manifests.add(new Manifest(document));
    }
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
                manifest
                    + " is declared twice; it is also at "
                    + twin.file()
                    + ":"
                    + twin.lineOf("metadata.name")));
      }
    }
  }

  private static void checkCloudNames(List<Manifest> manifests, List<InputError> errors) {
    var first = new HashMap<List<String>, Manifest>();
    for (var manifest : manifests) {
      var spec = manifest.tree().path("spec");
      if (manifest.kindType().isPresent() && spec.path("name").isTextual()) {
        var twin =
            first.putIfAbsent(
                List.of(
                    manifest.kind(),
                    spec.path("account").asText(CloudSpec.DEFAULT_ACCOUNT),
                    spec.path("name").asText(),
                    manifest
                        .kindType()
                        .get()
                        .logic()
                        .nameScope(spec, manifest.namespace().orElse(""))),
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
                          + twin.document().file()
                          + ":"
                          + twin.document().lineOf("spec.name")));
        }
      }
    }
  }

  /**
   * For a command that leaves nothing to the operator: a module that was not fetched is an error.
   */
  public Input strict() {
    return new Input(
        manifests, Stream.concat(errors.stream(), unreached.stream()).toList(), notes, List.of());
  }

  /**
   * The manifests, if nothing is wrong with any.
   *
   * @throws CommandFailure listing every error
   */
  public List<Manifest> valid() {
    if (!errors.isEmpty()) {
      throw failure(errors);
    }
    return manifests;
  }

  public static CommandFailure failure(List<InputError> errors) {
    var shown =
        errors.stream()
            .limit(MAX_ERRORS_SHOWN)
            .map(it -> Printable.line(it.toString()))
            .collect(joining("\n"));
    var more =
        errors.size() > MAX_ERRORS_SHOWN
            ? "\nand " + (errors.size() - MAX_ERRORS_SHOWN) + " more"
            : "";
    return new CommandFailure(
        errors.size()
            + (errors.size() == 1 ? " error" : " errors")
            + "; nothing was changed\n"
            + shown
            + more);
  }
}
