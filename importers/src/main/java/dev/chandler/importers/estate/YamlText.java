package dev.chandler.importers.estate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.dataformat.yaml.util.StringQuotingChecker;
import dev.chandler.manifests.files.FluxSubstitution;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;

/** Manifests and comments as text, in which no imported value can be read as anything else. */
public final class YamlText {

  private static final YAMLMapper YAML =
      new YAMLMapper(
          YAMLFactory.builder()
              .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
              .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
              .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
              .disable(YAMLGenerator.Feature.SPLIT_LINES)
              .stringQuotingChecker(new Quoting())
              .build());

  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][\\w./-]*");

  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\uFEFF\\uFFFE\\uFFFF]");

  /** Quotes every string that some version of YAML could read as another type. */
  private static final class Quoting extends StringQuotingChecker {
    @Override
    public boolean needToQuoteName(String name) {
      return needToQuoteValue(name);
    }

    @Override
    public boolean needToQuoteValue(String text) {
      return !PLAIN.matcher(text).matches();
    }
  }

  private YamlText() {}

  /** One manifest, with no line break at its end. */
  public static String of(ObjectNode manifest) {
    try {
      var text = YAML.writeValueAsString(FluxSubstitution.protect(manifest));
      return text.substring(0, text.length() - 1);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A comment, in YAML, HCL or a shell script. */
  public static String comment(String text) {
    return text.isEmpty() ? "#" : "# " + oneLine(text);
  }

  /**
   * Replaces control characters. A line break in a name would end a comment, and the rest would be
   * read as YAML or as a command.
   */
  public static String oneLine(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }
}
