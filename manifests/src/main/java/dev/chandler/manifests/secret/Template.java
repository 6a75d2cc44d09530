package dev.chandler.manifests.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import dev.chandler.core.Json;
import dev.chandler.manifests.schema.Spelling;
import java.util.Base64;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The language of {@code secret.template}: text with {@code {{ key | filter }}} in it. A template
 * can only look keys up, so it runs no code, and values are never read as templates.
 */
public final class Template {
  private static final Pattern TAG =
      Pattern.compile(
          "\\{\\{\\s*+(?:\"([^\"]*+)\"|([\\w.-]++))((?:\\s*+\\|\\s*+\\w++){0,3})\\s*+}}|\\{\\{");
  private static final Escaper URL = new PercentEscaper("-._~", false);
  private static final Map<String, UnaryOperator<String>> FILTERS =
      Map.of(
          "urlencode", Template::urlEncode,
          "base64", text -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8)),
          "json", Json::write);
  private static final int MAX_LENGTH = 8192;
  private static final int MAX_TAGS = 50;

  private Template() {}

  /**
   * Escapes every character that is not safe in all parts of a URL. A space becomes %20, never +.
   */
  public static String urlEncode(String text) {
    return URL.escape(text);
  }

  /** The first error in a template that may use these keys, if it has one. */
  public static Optional<String> fault(String template, Collection<String> keys) {
    var tags = TAG.matcher(template).results().toList();
    if (template.length() > MAX_LENGTH || tags.size() > MAX_TAGS) {
      return Optional.of(
          "may have at most " + MAX_LENGTH + " characters and " + MAX_TAGS + " tags");
    }
    return tags.stream().flatMap(tag -> fault(tag, keys).stream()).findFirst();
  }

  private static Optional<String> fault(MatchResult tag, Collection<String> keys) {
    if (tag.group(3) == null) {
      return Optional.of(
          "the {{ at character "
              + (tag.start() + 1)
              + " does not start {{ key }} or {{ key | filter }}; write {{ \"{{\" }} for the braces themselves");
    }
    var key = tag.group(2);
    if (key != null && !keys.contains(key)) {
      return Optional.of("there is no key \"" + key + "\"" + Spelling.advice(key, keys));
    }
    return filters(tag)
        .filter(name -> !FILTERS.containsKey(name))
        .findFirst()
        .map(
            name ->
                "there is no filter \"" + name + "\"" + Spelling.advice(name, FILTERS.keySet()));
  }

  /** Fills in a valid template. A key that is missing from the values gives an empty string. */
  public static String fill(String template, Map<String, String> values) {
    return TAG.matcher(template)
        .replaceAll(
            tag -> {
              var text =
                  tag.group(2) == null ? tag.group(1) : values.getOrDefault(tag.group(2), "");
              for (var name : filters(tag).toList()) {
                text = requireNonNull(FILTERS.get(name)).apply(text);
              }
              return Matcher.quoteReplacement(text);
            });
  }

  /** The keys that a template looks up. */
  public static Stream<String> keys(String template) {
    return TAG.matcher(template).results().flatMap(tag -> Stream.ofNullable(tag.group(2)));
  }

  private static Stream<String> filters(MatchResult tag) {
    return Splitter.on('|').trimResults().omitEmptyStrings().splitToStream(tag.group(3));
  }
}
