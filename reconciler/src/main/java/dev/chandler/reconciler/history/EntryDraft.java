package dev.chandler.reconciler.history;

import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryEntry.Event;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.core.Action;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entry that is being edited. Saying the same thing twice changes nothing. */
final class EntryDraft {
  private final String id;
  private final String time;
  private final String object;
  private final String now;
  private final List<HistoryEntry.Approval> approvals = new ArrayList<>();
  private final List<HistoryEntry.Action> actions = new ArrayList<>();
  private @Nullable String ended;
  private HistoryEntry.@Nullable HeldPlan held;
  private Result result = Result.Pending;
  private boolean abridged;

  Event event;
  String message = "";
  List<String> askedBy = List.of();
  List<HistoryEntry.Source> through = List.of();
  List<HistoryEntry.Field> changes = List.of();
  List<String> differences = List.of();
  History.@Nullable Track open;
  boolean past;
  @Nullable String revision;

  EntryDraft(String id, String object, Event event, String now) {
    this.id = id;
    this.time = now;
    this.object = object;
    this.event = event;
    this.now = now;
  }

  EntryDraft(History.Item item, String now) {
    var entry = item.entry();
    this.id = entry.id();
    this.time = entry.time();
    this.object = entry.object();
    this.now = now;
    approvals.addAll(entry.approvals());
    actions.addAll(entry.actions());
    ended = entry.ended();
    held = entry.held();
    result = entry.result();
    abridged = entry.abridged();
    event = entry.event();
    message = entry.message();
    askedBy = entry.askedBy();
    through = entry.through();
    changes = entry.changes();
    differences = entry.differences();
    open = item.open();
    past = item.past();
    revision = item.revision();
  }

  String id() {
    return id;
  }

  Result result() {
    return result;
  }

  boolean hasActions() {
    return !actions.isEmpty();
  }

  /** Records work that is about to begin. A retry leaves the last attempt's failure in place. */
  void begin(List<HistoryEntry.Action> begun) {
    begun.forEach(this::add);
    noteAdoption(begun);
    if (result == Result.Held || result == Result.Refused) {
      settle(Outcome.PENDING);
    }
  }

  private void add(HistoryEntry.Action action) {
    for (int i = 0; i < actions.size(); i++) {
      var known = actions.get(i);
      if (known.verb().equals(action.verb()) && known.resource().equals(action.resource())) {
        var fields = new LinkedHashMap<String, HistoryEntry.Field>();
        Stream.concat(known.fields().stream(), action.fields().stream())
            .forEach(it -> fields.putIfAbsent(it.field(), it));
        actions.set(
            i,
            new HistoryEntry.Action(
                known.verb(),
                known.resource(),
                known.losesData() || action.losesData(),
                List.copyOf(fields.values())));
        return;
      }
    }
    actions.add(action);
  }

  private void noteAdoption(List<HistoryEntry.Action> planned) {
    var adopting = List.of(Action.Verb.ADOPT.word(), Action.Verb.BIND.word());
    if ((event == Event.Create || event == Event.Edit)
        && planned.stream().anyMatch(it -> adopting.contains(it.verb()))) {
      event = Event.Adopt;
    }
  }

  void approve(String plan, String user) {
    if (approvals.stream().noneMatch(it -> it.plan().equals(plan))) {
      approvals.add(new HistoryEntry.Approval(plan, user));
    }
  }

  /**
   * Records how far the work has come. A failure keeps its first message for as long as its reason
   * is the same, since messages differ from one attempt to the next.
   */
  void settle(Outcome outcome) {
    var plan = outcome.held();
    var isSame =
        result == outcome.result()
            && message.startsWith(outcome.reason())
            && (plan == null || (held != null && held.id().equals(plan.id())));
    if (!isSame) {
      message = isTrouble(result) || !outcome.message().isEmpty() ? outcome.message() : message;
      result = outcome.result();
      held = plan;
      noteAdoption(plan == null ? List.of() : plan.actions());
    }
  }

  private static boolean isTrouble(Result result) {
    return result == Result.Held || result == Result.Refused || result == Result.Failed;
  }

  /** Records how the work has ended, and closes the entry. */
  void end(Result last) {
    end(new Outcome(last, "", "", null));
  }

  void end(Outcome last) {
    settle(last);
    ended = now;
    open = null;
  }

  /** Closes an entry whose work will not go on. It keeps its result if that says why. */
  void abandon() {
    result = result == Result.Pending ? Result.Unfinished : result;
    open = null;
  }

  History.Item build() {
    return new History.Item(
        Bounds.fit(
            new HistoryEntry(
                id,
                time,
                ended,
                object,
                event,
                result,
                message,
                askedBy,
                through,
                List.copyOf(approvals),
                changes,
                List.copyOf(actions),
                held,
                differences,
                abridged)),
        open,
        past,
        revision);
  }
}
