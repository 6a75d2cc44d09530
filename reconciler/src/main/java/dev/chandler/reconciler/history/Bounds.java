package dev.chandler.reconciler.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.chandler.api.HistoryEntry;
import dev.chandler.api.PlanRequest.PlannedLine;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * How large one object's history may be. Entries with an approval have room of their own, so no
 * number of edits pushes one out.
 */
final class Bounds {
  static final int MOST_ENTRIES = 100;
  static final int MOST_APPROVED_ENTRIES = 50;

  /** For the entries with an approval, and as much again for the others. */
  static final int MOST_BYTES = 64 << 10;

  static final int MOST_ENTRY_BYTES = 8 << 10;

  static final int LONGEST_VALUE = 200;

  private static final int LONGEST_MESSAGE = 500;
  private static final int MOST_NAMES = 10;

  private static final PlannedLine MORE_LINES =
      new PlannedLine("", "(more lines have been left out)", List.of());

  /**
   * How much of an entry is kept: so many of each list's items, of each action's fields, and of
   * each field's lines.
   */
  private record Detail(int items, int fields, int lines) {
    static final Detail LEAST = new Detail(2, 0, 0);
    static final List<Detail> FALLING =
        List.of(
            new Detail(100, 30, 100),
            new Detail(100, 30, 40),
            new Detail(100, 30, 15),
            new Detail(50, 10, 10),
            new Detail(30, 3, 5),
            new Detail(30, 0, 0),
            new Detail(10, 0, 0),
            new Detail(5, 0, 0));
  }

  private Bounds() {}

  static String cut(String value) {
    return Ascii.truncate(value, LONGEST_VALUE, "...");
  }

  /** The entry with as much detail as there is room for. */
  static HistoryEntry fit(HistoryEntry entry) {
    return Detail.FALLING.stream()
        .map(it -> abridge(entry, it))
        .filter(it -> bytes(it) <= MOST_ENTRY_BYTES)
        .findFirst()
        .orElseGet(() -> abridge(entry, Detail.LEAST));
  }

  /** The items that there is room for. Old entries lose their detail before any is dropped. */
  static List<History.Item> fit(List<History.Item> items) {
    var kept = new ArrayList<>(items);
    trim(kept, true, MOST_APPROVED_ENTRIES);
    trim(kept, false, MOST_ENTRIES);
    return List.copyOf(kept);
  }

  private static void trim(List<History.Item> all, boolean approved, int most) {
    var own = all.stream().filter(it -> it.hasApproval() == approved).toList();
    int count = own.size();
    if (count <= MOST_BYTES / MOST_ENTRY_BYTES) {
      return;
    }
    int bytes = own.stream().mapToInt(Bounds::bytes).sum();
    var closed = new ArrayList<>(own.stream().filter(it -> it.open() == null).toList());
    for (int i = 0; i < closed.size() && bytes > MOST_BYTES; i++) {
      var whole = closed.get(i);
      var brief = whole.with(abridge(whole.entry(), Detail.LEAST));
      bytes -= bytes(whole) - bytes(brief);
      all.set(all.indexOf(whole), brief);
      closed.set(i, brief);
    }
    for (int i = 0; i < closed.size() && (count > most || bytes > MOST_BYTES); i++) {
      all.remove(closed.get(i));
      bytes -= bytes(closed.get(i));
      count--;
    }
  }

  private static HistoryEntry abridge(HistoryEntry entry, Detail detail) {
    var changes = first(entry.changes(), detail.items());
    var actions = abridge(entry.actions(), detail);
    var differences = first(entry.differences(), detail.items());
    var plan = entry.held();
    var held =
        plan == null ? null : new HistoryEntry.HeldPlan(plan.id(), abridge(plan.actions(), detail));
    var isWhole =
        changes.equals(entry.changes())
            && actions.equals(entry.actions())
            && differences.equals(entry.differences())
            && Objects.equals(held, plan);
    return new HistoryEntry(
        entry.id(),
        entry.time(),
        entry.ended(),
        entry.object(),
        entry.event(),
        entry.result(),
        Ascii.truncate(entry.message(), LONGEST_MESSAGE, "..."),
        first(entry.askedBy(), MOST_NAMES),
        first(entry.through(), MOST_NAMES),
        first(entry.approvals(), MOST_NAMES),
        changes,
        actions,
        held,
        differences,
        entry.abridged() || !isWhole);
  }

  /** The actions that lose data are the last to be left out. */
  private static List<HistoryEntry.Action> abridge(
      List<HistoryEntry.Action> actions, Detail detail) {
    var kept =
        actions.stream()
            .sorted(Comparator.comparing(it -> !it.losesData()))
            .limit(detail.items())
            .toList();
    return actions.stream()
        .filter(kept::contains)
        .map(
            it ->
                new HistoryEntry.Action(
                    it.verb(),
                    it.resource(),
                    it.losesData(),
                    it.fields().stream()
                        .limit(detail.fields())
                        .map(field -> abridge(field, detail))
                        .toList()))
        .toList();
  }

  /** The cut is marked where it is, since a statement without its end may seem to allow more. */
  private static HistoryEntry.Field abridge(HistoryEntry.Field field, Detail detail) {
    if (field.lines().size() <= detail.lines()) {
      return field;
    }
    var lines =
        Stream.concat(field.lines().stream().limit(detail.lines() - 1), Stream.of(MORE_LINES));
    return new HistoryEntry.Field(field.field(), field.before(), field.after(), lines.toList());
  }

  private static <T> List<T> first(List<T> all, int count) {
    return all.stream().limit(count).toList();
  }

  private static int bytes(Object stored) {
    return Json.write(stored).getBytes(UTF_8).length;
  }
}
