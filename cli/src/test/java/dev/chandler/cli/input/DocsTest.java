package dev.chandler.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DocsTest {
  /** A block of YAML, or a here-document in a block of commands. */
  private static final Pattern YAML =
      Pattern.compile("(?ms)(?:^```yaml|<<'YAML')\n(.*?)^(?:```|YAML$)");

  private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]+))?\\)");
  private static final Path CHECKOUT = Path.of(System.getProperty("chandler.checkout"));

  /** A fragment, which has no apiVersion, need only be YAML. */
  @Test
  void everyManifestInTheDocsIsValid() throws IOException {

    var errors = new ArrayList<InputError>();
    var manifests = new ArrayList<Document>();
    for (var page : pages()) {
      YAML.matcher(Files.readString(page))
          .results()
          .flatMap(
              block ->
                  new SourceFile(page.getFileName().toString(), block.group(1))
                      .documents(errors).stream())
          .filter(it -> it.tree().has("apiVersion"))
          .forEach(manifests::add);
    }
    manifests.forEach(it -> errors.addAll(FileOptions.READER.check(it)));

    assertThat(manifests).hasSizeGreaterThan(5);
    assertThat(errors).isEmpty();
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    var broken = new ArrayList<String>();
    for (var page : pages()) {
      for (var link : LINK.matcher(Files.readString(page)).results().toList()) {
        var target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(page.getFileName() + ": " + link.group());
        }
      }
    }

    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(it -> it.matches("#+ .*"))
        .map(
            it ->
                it.replaceFirst("#+ ", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
  }

  private static List<Path> pages() throws IOException {
    try (var docs = Files.walk(CHECKOUT.resolve("docs"))) {
      return Stream.concat(
              docs.filter(Files::isRegularFile),
              Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md").map(CHECKOUT::resolve))
          .toList();
    }
  }
}
