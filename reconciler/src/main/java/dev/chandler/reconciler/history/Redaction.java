package dev.chandler.reconciler.history;

import static dev.chandler.core.Action.Difference.MASK;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.chandler.api.HistoryEntry;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Differences;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.KindType;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps secrets out of what a history says about plans, drift and failures. A plan and a status may
 * quote the spec, since their readers can read that too. But a history outlives the spec, and goes
 * to the log.
 *
 * @param bases these have the values that an edit replaces, and those that other objects supply
 */
record Redaction(KindType<?, ?> kind, JsonNode spec, List<LedgerEntry.Basis> bases) {
  /** A shorter value would be found inside ordinary words. */
  private static final int SHORTEST_SECRET = 6;

  /** A plan cuts long values, so only this much of a secret is looked for in one. */
  private static final int START_OF_SECRET = 32;

  Redaction(KindType<?, ?> kind, JsonNode spec) {
    this(kind, spec, List.of());
  }

  Redaction knowing(LedgerEntry ledger) {
    return knowing(ledger.earlier()).knowing(ledger.basis());
  }

  Redaction knowing(LedgerEntry.@Nullable Basis basis) {
    return basis == null || bases.contains(basis)
        ? this
        : new Redaction(kind, spec, Stream.concat(bases.stream(), Stream.of(basis)).toList());
  }

  List<HistoryEntry.Action> actions(Change change) {
    return masked(change.actions()).stream().map(Redaction::entryOf).toList();
  }

  /** The spec already says what a new resource is like. */
  private static HistoryEntry.Action entryOf(Action action) {
    return new HistoryEntry.Action(
        action.verb().word(),
        Bounds.cut(action.resource()),
        action.losesData(),
        action.differences().stream()
            .filter(_ -> action.verb() != Action.Verb.CREATE)
            .map(
                it ->
                    new HistoryEntry.Field(
                        Bounds.cut(it.field()),
                        Differences.shown(it.before(), it.after(), "", Bounds.LONGEST_VALUE),
                        Differences.shown(it.after(), it.before(), "", Bounds.LONGEST_VALUE)))
            .toList());
  }

  /** Masks both sides of each difference that may have a secret on either. */
  List<Action> masked(List<Action> actions) {
    // A chart or a module may put any of its values anywhere, in any form.
    var masksAll = kind.isPrivileged() || kind.logic() instanceof TemplateInstance;
    var traces = masksAll ? List.<String>of() : secrets().map(Redaction::traceOf).toList();
    return actions.stream()
        .map(
            action ->
                new Action(
                    action.verb(),
                    action.resource(),
                    action.losesData(),
                    action.differences().stream()
                        .map(it -> shown(it, masksAll || isSecret(it, action, traces)))
                        .toList()))
        .toList();
  }

  private static String traceOf(String secret) {
    return secret.length() < SHORTEST_SECRET
        ? "\"" + secret + "\""
        : Ascii.truncate(secret, START_OF_SECRET, "");
  }

  /** Names count too, since the cloud may have a value that no spec has any more. */
  private static boolean isSecret(Action.Difference it, Action action, List<String> traces) {
    var pairsName = it.field().replaceFirst("\\.value$", ".name");
    return SecretRules.namesSecret(it.field())
        || sides(it).anyMatch(SecretRules::assignsSecret)
        || sides(it).anyMatch(side -> traces.stream().anyMatch(side::contains))
        || (!pairsName.equals(it.field())
            && action.differences().stream()
                .filter(other -> other.field().equals(pairsName))
                .flatMap(Redaction::sides)
                .anyMatch(SecretRules::namesSecret));
  }

  private static Stream<String> sides(Action.Difference difference) {
    return Stream.of(difference.before(), difference.after());
  }

  private static Action.Difference shown(Action.Difference it, boolean isSecret) {
    return new Action.Difference(
        it.field(),
        shown(it.before(), isSecret),
        shown(it.after(), isSecret),
        it.forcesReplacement());
  }

  private static String shown(String value, boolean isSecret) {
    return isSecret && !value.isEmpty() ? MASK : SecretRules.withoutLogins(value);
  }

  String message(String text) {
    if (kind.isPrivileged()) {
      return "";
    }
    var quoted =
        secrets()
            .filter(it -> it.length() >= SHORTEST_SECRET && text.contains(it))
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    var masked = text;
    for (var secret : quoted) {
      masked = masked.replace(secret, MASK);
    }
    return SecretRules.withoutLogins(masked);
  }

  /** Each as it is written, as JSON has it, and as JSON has it in a document such as a policy. */
  private Stream<String> secrets() {
    var resolved =
        bases.stream()
            .flatMap(it -> Stream.concat(Stream.of(it.spec()), it.references().values().stream()))
            .distinct()
            .map(it -> Json.convert(it, JsonNode.class));
    return Stream.concat(Stream.of(spec), resolved)
        .flatMap(it -> SpecFields.maskedValues(it).stream())
        .flatMap(it -> Stream.of(it, escaped(it), escaped(escaped(it))))
        .distinct();
  }

  private static String escaped(String text) {
    return new String(JsonStringEncoder.getInstance().quoteAsString(text));
  }
}
