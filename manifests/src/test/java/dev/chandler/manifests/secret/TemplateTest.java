package dev.chandler.manifests.secret;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
  private static final List<String> KEYS = List.of("db.host", "password", "jdbc-url");

  @Test
  void fillsDottedKeysAndNeverReadsAValueAsATemplate() {
    var values = Map.of("db.host", "{{ password }} $1 \\", "password", "a b/\"é");

    assertThat(
            Template.fill(
                "{{db.host}}|{{ password | urlencode }}|{{ password|json }}|{{ password | base64 | urlencode }}|{{ jdbc-url }}|{{ \"{{\" }}}",
                values))
        .isEqualTo("{{ password }} $1 \\|a%20b%2F%22%C3%A9|\"a b/\\\"é\"|YSBiLyLDqQ%3D%3D||{{}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      {{ db.hots }}             ; did you mean "db.host"
      {{ password | urlencod }} ; did you mean "urlencode"
      a {{ password.getClass() }} ; at character 3
      {{ password               ; at character 1
      {{ 1 + 1 }}               ; does not start
      """)
  void saysWhatIsWrong(String template, String words) {
    assertThat(Template.fault(template, KEYS).orElseThrow()).contains(words);
  }

  @Property(seed = "1", tries = 300)
  void escapedTextComesBackFromAUrl(@ForAll String text) {
    assertThat(URI.create("redis://:" + Template.urlEncode(text) + "@host").getUserInfo())
        .isEqualTo(":" + text);
  }
}
