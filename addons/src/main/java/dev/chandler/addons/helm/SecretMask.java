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

/** Texts that came from Secrets, in the forms in which a chart may render them. */
public final class SecretMask {
  /** Anything shorter is in all sorts of text by chance. */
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
   * As it is, line by line, as Helm's b64enc, lower, urlquery, quote and toJson leave it, and with
   * its spaces joined as in an error.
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

  /** For each place in a group of three bytes, the characters that depend on nothing around it. */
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

  /** Those that are in the values now. */
  List<String> present() {
    return present;
  }

  /** One that also hides what was in earlier values. */
  SecretMask andFormer(Collection<String> former) {
    return new SecretMask(present, former);
  }

  boolean isIn(String text) {
    return forms.stream().anyMatch(text::contains);
  }

  /**
   * A plan that shows none of them: not in a name, a key, or an error of Helm's or the API
   * server's.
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
    return new Action(action.verb(), over(action.resource()), action.losesData(), differences);
  }

  String over(String text) {
    return forms.stream().reduce(text, (rest, secret) -> rest.replace(secret, ObjectDiff.MASKED));
  }
}
