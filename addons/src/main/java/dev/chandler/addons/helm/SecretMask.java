package dev.chandler.addons.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Streams;
import dev.chandler.addons.kubernetes.ObjectDiff;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Plan;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hides strings that came from Secrets, in each form in which a chart may render them. */
public final class SecretMask {
  /** Shorter strings are not masked, because they occur by chance in all sorts of text. */
  private static final int SHORTEST = 4;

  private final List<String> present;
  private final List<String> forms;

  public SecretMask(Collection<String> secrets) {
    this(secrets, List.of());
  }

  private SecretMask(Collection<String> present, Collection<String> former) {
    this.present = List.copyOf(present);
    this.forms =
        Stream.concat(present.stream(), former.stream())
            .flatMap(SecretMask::formsOf)
            .filter(it -> it.length() >= SHORTEST)
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  /**
   * Returns the forms of a secret: unchanged, line by line, after Helm's b64enc, lower, urlquery,
   * quote and toJson, and with its whitespace collapsed as in an error message.
   */
  private static Stream<String> formsOf(String secret) {
    var json = TextNode.valueOf(secret).toString();
    var quoted = json.substring(1, json.length() - 1);
    return Streams.concat(
        insideBase64(secret),
        Stream.of(
            secret,
            secret.toLowerCase(Locale.ROOT),
            secret.strip().replaceAll("\\s+", " "),
            Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)),
            URLEncoder.encode(secret, UTF_8).replace("*", "%2A").replace("%7E", "~"),
            quoted,
            quoted.replace("&", "\\u0026").replace("<", "\\u003c").replace(">", "\\u003e")),
        secret.lines().map(String::strip));
  }

  /**
   * Returns the forms that a secret takes inside longer Base64 text. For each of its three possible
   * offsets, this keeps the characters that do not depend on the surrounding bytes.
   */
  private static Stream<String> insideBase64(String secret) {
    return IntStream.range(0, 3)
        .filter(_ -> secret.length() >= SHORTEST)
        .mapToObj(
            offset -> {
              var bytes = (" ".repeat(offset) + secret).getBytes(UTF_8);
              return Base64.getEncoder()
                  .encodeToString(bytes)
                  .substring(Math.ceilDiv(offset * 8, 6), bytes.length * 8 / 6);
            });
  }

  /** Returns the secrets that are in the current values. */
  List<String> present() {
    return present;
  }

  /** Returns a mask that also hides these secrets from earlier values. */
  SecretMask andFormer(Collection<String> former) {
    return new SecretMask(present, former);
  }

  boolean isIn(String text) {
    return forms.stream().anyMatch(text::contains);
  }

  /**
   * Makes a plan with the secrets masked in object names, in field names, and in errors from Helm
   * or the API server.
   */
  Plan plan(Supplier<Plan> planning) {
    var plan = guarded(planning);
    return Plan.of(
        plan.change().id(),
        plan.change().actions().stream().map(this::over).toList(),
        () -> guarded(plan::apply));
  }

  <T> T guarded(Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure failure) {
      throw failure.reworded(this::over);
    }
  }

  private Action over(Action action) {
    var differences =
        action.differences().stream()
            .map(
                it ->
                    new Action.Difference(
                        over(it.field()), it.before(), it.after(), it.forcesReplacement()))
            .toList();
    return new Action(action.verb(), over(action.resource()), action.losesData(), differences)
        .marked(action.review().impacts());
  }

  String over(String text) {
    return forms.stream().reduce(text, (rest, secret) -> rest.replace(secret, ObjectDiff.MASKED));
  }
}
