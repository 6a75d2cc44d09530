package dev.chandler.manifests.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;

/**
 * Splits YAML into documents as kubectl does, so that a syntax error in one document does not hide
 * errors in the others.
 */
final class YamlReader {
  private static final Pattern SEPARATOR =
      Pattern.compile("^(?=---(\\s|$))", Pattern.MULTILINE | Pattern.UNIX_LINES);
  private static final Pattern TAB_INDENT =
      Pattern.compile(" *\\t\\s*(?:- +)?(?=[^\\s#])(?:([\\w./-]+):)?");
  private static final Pattern ONLY_PREAMBLE =
      Pattern.compile("\\s*(#.*|%.*|---\\s*(#.*)?|\\.\\.\\.\\s*)?");
  private static final LoadSettings SETTINGS =
      LoadSettings.builder().setCodePointLimit(Limits.FILE_BYTES).setBufferSize(1 << 16).build();

  private YamlReader() {}

  static List<Document> read(
      SourceFile source, Function<ScalarEvent, JsonNode> scalars, List<InputError> errors) {
    var documents = new ArrayList<Document>();
    int firstLine = 1;
    for (var text : Splitter.on(SEPARATOR).split(source.text())) {
      if (!text.lines().allMatch(ONLY_PREAMBLE.asMatchPredicate())) {
        documents.addAll(read(source.name(), text, firstLine, scalars, errors));
      }
      firstLine += CharMatcher.is('\n').countIn(text);
    }
    return documents;
  }

  private static List<Document> read(
      String file,
      String text,
      int firstLine,
      Function<ScalarEvent, JsonNode> scalars,
      List<InputError> errors) {
    try {
      return YamlTree.build(
          file, firstLine, new Parse(SETTINGS).parseString(text).iterator(), scalars, errors);
    } catch (MarkedYamlEngineException e) {
      int line = e.getProblemMark().map(Mark::getLine).orElse(0);
      var tabs = tabs(file, text, firstLine, line);
      errors.addAll(
          tabs.isEmpty()
              ? List.of(
                  new InputError(
                      file,
                      firstLine + line,
                      "",
                      syntax(e, firstLine) + noBreakSpace(text, firstLine, line)))
              : tabs);
    } catch (ReaderException e) {
      int line =
          CharMatcher.is('\n')
              .countIn(text.substring(0, Math.max(0, text.indexOf(e.getCodePoint()))));
      errors.add(
          new InputError(
              file,
              firstLine + line,
              "",
              "has the control character U+%04X, which YAML does not allow"
                  .formatted(e.getCodePoint())));
    }
    return List.of();
  }

  private static String syntax(MarkedYamlEngineException e, int firstLine) {
    var started =
        e.getContextMark()
            .map(
                mark ->
                    " ("
                        + e.getContext()
                        + " that starts on line "
                        + (firstLine + mark.getLine())
                        + ")");
    return "is not valid YAML: " + e.getProblem() + started.orElse("");
  }

  /**
   * A hint if the failing line or the line before it has a no-break space. Such a space is
   * invisible, and often comes from text pasted from a web page.
   */
  private static String noBreakSpace(String text, int firstLine, int failedAt) {
    var lines = text.lines().toList();
    return IntStream.of(failedAt, failedAt - 1)
        .filter(i -> i >= 0 && i < lines.size() && lines.get(i).contains("\u00a0"))
        .mapToObj(
            i ->
                "; line " + (firstLine + i) + " has a no-break space, where YAML needs a plain one")
        .findFirst()
        .orElse("");
  }

  /**
   * If the parser stopped at a line indented with a tab, gives an error for that line and for every
   * later such line.
   */
  private static List<InputError> tabs(String file, String text, int firstLine, int failedAt) {
    var lines = text.lines().toList();
    var found = new ArrayList<InputError>();
    for (int i = failedAt; i < lines.size() && (i == failedAt || !found.isEmpty()); i++) {
      var tab = TAB_INDENT.matcher(lines.get(i));
      if (tab.lookingAt()) {
        found.add(
            new InputError(
                file,
                firstLine + i,
                Strings.nullToEmpty(tab.group(1)),
                "is indented with a tab; YAML needs spaces"));
      }
    }
    return found;
  }
}
