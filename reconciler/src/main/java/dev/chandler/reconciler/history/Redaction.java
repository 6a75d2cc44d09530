package dev.chandler.reconciler.history;

import static dev.chandler.core.Action.Difference.MASK;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.HistoryEntry;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.api.PlanRequest.PlannedField;
import dev.chandler.api.PlanRequest.PlannedLine;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Differences;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.KindType;
import dev.chandler.reconciler.review.PlannedActions;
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
    var actions = change.actions().stream().map(Redaction::withoutCreatedFields).toList();
    return masked(actions).stream().map(PlannedActions::of).map(Redaction::entryOf).toList();
  }

  /** The spec already says what a new resource is like. */
  private static Action withoutCreatedFields(Action action) {
    return action.verb() == Action.Verb.CREATE
        ? new Action(action.verb(), action.resource(), action.losesData(), List.of())
        : action;
  }

  private static HistoryEntry.Action entryOf(PlannedAction action) {
    return new HistoryEntry.Action(
        action.verb(),
        Bounds.cut(action.resource()),
        action.losesData(),
        action.fields().stream().map(Redaction::entryOf).toList());
  }

  private static HistoryEntry.Field entryOf(PlannedField field) {
    return new HistoryEntry.Field(
        Bounds.cut(field.field()),
        Differences.shown(field.before(), field.after(), "", Bounds.LONGEST_VALUE),
        Differences.shown(field.after(), field.before(), "", Bounds.LONGEST_VALUE),
        field.lines().stream()
            .map(
                it ->
                    new PlannedLine(
                        it.sign(), Bounds.cut(SecretRules.withoutLogins(it.text())), it.marks()))
            .toList());
  }

  /** The actions, without the values and lines of any field that may have a secret. */
  List<Action> masked(List<Action> actions) {
    // A chart or a module may put any of its values anywhere, in any form.
    var masksAll = kind.isPrivileged() || kind.logic() instanceof TemplateInstance;
    var mask = new ActionMask(masksAll, masksAll ? List.of() : secrets().toList());
    return actions.stream().map(mask::apply).toList();
  }

  String message(String text) {
    if (kind.isPrivileged()) {
      return "";
    }
    var quoted =
        secrets()
            .filter(it -> it.length() >= ActionMask.SHORTEST_SECRET && text.contains(it))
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
