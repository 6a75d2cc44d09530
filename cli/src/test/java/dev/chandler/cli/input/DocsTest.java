package dev.chandler.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DocsTest {
  /** A block of YAML, or a here-document in a block of commands. */
  private static final Pattern YAML =
      Pattern.compile("(?ms)(?:^```yaml|<<'YAML')\n(.*?)^(?:```|YAML$)");

  /** A fragment, which has no apiVersion, need only be YAML. */
  @Test
  void everyManifestInTheDocsIsValid() throws IOException {
    var checkout = Path.of(System.getProperty("chandler.checkout"));
    var pages = new ArrayList<>(MoreFiles.listFiles(checkout.resolve("docs")));
    pages.add(checkout.resolve("README.md"));
    var errors = new ArrayList<InputError>();
    var manifests = new ArrayList<Document>();
    for (var page : pages) {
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
}
