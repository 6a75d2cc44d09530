package dev.chandler.importers.qontract;

import com.google.common.base.CharMatcher;
import dev.chandler.core.CommandFailure;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The files of an app-interface tree. Nothing outside the tree's folder is read, not even through a
 * symbolic link.
 */
public final class Tree {
  /**
   * Matches the files that are worth parsing. Most files of a tree are about other things, and some
   * are templates that are not valid YAML.
   */
  private static final Pattern HAS_ENTRIES =
      Pattern.compile("(external|terraform)Resources[\"']?\\s*:");

  private final Path folder;
  private final Path real;
  private final Map<Path, Parsed> parsed = new HashMap<>();

  private record Parsed(List<Document> documents, List<InputError> errors) {}

  private Tree(Path folder, Path real) {
    this.folder = folder;
    this.real = real;
  }

  public static Tree at(Path folder) throws IOException {
    var real = folder.toRealPath();
    if (!Files.isDirectory(real)) {
      throw new CommandFailure(folder + " is a file; name the folder that holds the tree");
    }
    return new Tree(folder, real);
  }

  Path folder() {
    return folder;
  }

  /** The files that list resources, in the order of their names. */
  List<Document> namespaces(List<InputError> errors) {
    var found = new ArrayList<Document>();
    visit(part("data"), new HashSet<>(), found, errors);
    return found;
  }

  private void visit(Path path, Set<Path> seen, List<Document> found, List<InputError> errors) {
    var isFolder = Files.isDirectory(path);
    if (!isFolder && !path.toString().matches("(?is).*\\.(ya?ml|json)")) {
      return;
    }
    try {
      var target = path.toRealPath();
      if (!target.startsWith(real)) {
        errors.add(new InputError(path.toString(), 0, "", "is a link that leads out of " + folder));
      } else if (seen.add(target)) {
        if (isFolder) {
          children(path).forEach(child -> visit(child, seen, found, errors));
        } else if (Files.isRegularFile(path)) {
          SourceFile.read(path, errors)
              .filter(it -> HAS_ENTRIES.matcher(it.text()).find())
              .ifPresent(it -> found.addAll(soundDocuments(it, errors)));
        }
      }
    } catch (IOException e) {
      errors.add(InputError.unreadable(path, e));
    }
  }

  private static List<Path> children(Path folder) throws IOException {
    try (var all = Files.list(folder)) {
      return all.filter(it -> !it.getFileName().toString().startsWith(".")).sorted().toList();
    }
  }

  /**
   * Returns a file's documents, or none if the file has an error. With a duplicate key, for
   * example, the file's meaning would be a guess.
   */
  private static List<Document> soundDocuments(SourceFile source, List<InputError> errors) {
    int before = errors.size();
    var documents = source.verbatimDocuments(errors);
    return errors.size() > before
        ? List.of()
        : documents.stream().filter(it -> it.tree().isObject()).toList();
  }

  /** Returns the target of a {@code $ref}, or the field itself if the map is written inline. */
  Field follow(Field field) {
    var reference = field.get("$ref");
    return reference.isPresent() ? open(reference, "data") : field;
  }

  /** The file that a field such as {@code defaults} names. */
  Field resource(Field path) {
    var file = open(path, "resources");
    file.members().remove("$schema");
    return file;
  }

  private Field open(Field reference, String part) {
    var name = reference.requiredText();
    var file = name.isEmpty() ? Optional.<Path>empty() : locate(reference, name, part);
    if (file.isEmpty()) {
      return reference.unreadable();
    }
    var content = parsed.computeIfAbsent(file.get(), Tree::parse);
    content.errors().forEach(error -> reference.fail("cannot be read: " + error));
    if (content.errors().isEmpty() && content.documents().size() != 1) {
      reference.fail(file.get() + " must hold one map");
    }
    return content.documents().size() == 1
        ? reference.open(content.documents().getFirst())
        : reference.unreadable();
  }

  private Optional<Path> locate(Field reference, String name, String part) {
    try {
      var file = part(part).resolve(CharMatcher.is('/').trimLeadingFrom(name));
      if (!real.resolve(folder.relativize(file)).normalize().startsWith(real)
          || (Files.exists(file) && !file.toRealPath().startsWith(real))) {
        reference.fail("leads out of " + folder);
      } else if (Files.isRegularFile(file)) {
        return Optional.of(file);
      } else {
        reference.fail(
            "there is no file "
                + file
                + (real.endsWith("data")
                    ? "; name the folder that holds both data and resources"
                    : ""));
      }
    } catch (IOException | InvalidPathException e) {
      reference.fail("is not a path that can be read");
    }
    return Optional.empty();
  }

  private static Parsed parse(Path file) {
    var errors = new ArrayList<InputError>();
    try {
      return new Parsed(
          SourceFile.read(file, errors).map(it -> soundDocuments(it, errors)).orElse(List.of()),
          errors);
    } catch (IOException e) {
      return new Parsed(List.of(), List.of(InputError.unreadable(file, e)));
    }
  }

  private Path part(String name) {
    return Files.isDirectory(folder.resolve(name)) ? folder.resolve(name) : folder;
  }
}
