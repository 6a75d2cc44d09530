package dev.chandler.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.cli.options.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SdkJavadocTest {
  @Test
  void hasExactlyTheClassesThatTheManualLists(@TempDir Path pages) throws IOException {
    var manual = Files.readString(Checkout.file("docs/reference/sdk.md"));
    var section = manual.replaceFirst("(?s).*\n## Public classes\n(.*?)\n## .*", "$1");
    var listed =
        Pattern.compile("`([A-Z]\\w+)`")
            .matcher(section)
            .results()
            .map(it -> it.group(1) + ".html")
            .toList();

    SdkJavadoc.write(pages);

    try (var files = Files.walk(pages.resolve("dev"))) {
      assertThat(
              files
                  .map(it -> it.getFileName().toString())
                  .filter(it -> it.matches("[A-Z]\\w+\\.html")))
          .containsExactlyInAnyOrderElementsOf(listed);
    }
  }
}
