package dev.chandler.core;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The {@link Request}s in a Ledger: those that its object has made, and those that it has had. */
public record Requests(LedgerEntry entry) {

  public List<Request> made() {
    return read(LedgerFact.REQUESTS_MADE, Request[].class);
  }

  public List<ReceivedRequest> received() {
    return read(LedgerFact.REQUESTS_RECEIVED, ReceivedRequest[].class);
  }

  private <T> List<T> read(LedgerFact fact, Class<T[]> type) {
    return entry.recorded(fact).map(it -> List.of(Json.read(it, type))).orElse(List.of());
  }

  /** A value that changes when the object's requests or answers do. Empty if it has neither. */
  public String revision() {
    var ids = made().stream().map(Request::id).sorted().toList();
    var answers = Answer.all(proven());
    return ids.isEmpty() && answers.isEmpty()
        ? ""
        : Json.digest(List.of(ids, answers)).substring(0, 12);
  }

  /** Whether the received requests have changed since the last complete run. */
  public boolean haveChanged() {
    return !Answer.having(received()).text(Answer.SEEN).equals(proven().text(Answer.SEEN));
  }

  /** Whether a request that has been answered is no longer made, or no longer permitted. */
  public boolean includeWithdrawal() {
    var permitted =
        received().stream()
            .filter(ReceivedRequest::permitted)
            .map(it -> it.request().id())
            .collect(toSet());
    return haveChanged() && !permitted.containsAll(Answer.all(proven()).keySet());
  }

  private Outputs proven() {
    return entry.proven() == null ? Outputs.NONE : entry.proven().outputs();
  }

  public static void receive(Ledger ledger, List<ReceivedRequest> requests) {
    write(ledger, LedgerFact.REQUESTS_RECEIVED, requests);
  }

  /**
   * Adds requests, in place of earlier ones to the same owners. An earlier one that pins its owner
   * stays, since the resource may need what it asks for until the whole spec has been applied.
   */
  static void add(Ledger ledger, List<Request> requests) {
    var owners = requests.stream().map(Request::owner).collect(toSet());
    var earlier =
        new Requests(ledger.entry())
            .made().stream().filter(it -> it.pins() || !owners.contains(it.owner()));
    keepOnly(ledger, Stream.concat(earlier, requests.stream()).toList());
  }

  static void keepOnly(Ledger ledger, List<Request> requests) {
    var byId = new TreeMap<String, Request>();
    requests.forEach(it -> byId.put(it.id(), it));
    write(ledger, LedgerFact.REQUESTS_MADE, List.copyOf(byId.values()));
  }

  /** The actions that show, in a plan, how these requests differ from those that have been made. */
  List<Action> changesTo(List<Request> wanted) {
    var before = shown(made());
    var after = shown(wanted);
    var actions = new ArrayList<Action>();
    Sets.union(after.keySet(), before.keySet())
        .forEach(
            name -> {
              if (!after.get(name).equals(before.get(name))) {
                var verb =
                    !after.containsKey(name)
                        ? Action.Verb.DELETE
                        : before.containsKey(name) ? Action.Verb.UPDATE : Action.Verb.CREATE;
                actions.add(new Action(verb, name, false, List.of()));
              }
            });
    return actions;
  }

  private static SetMultimap<String, String> shown(List<Request> requests) {
    var ids = LinkedHashMultimap.<String, String>create();
    requests.stream()
        .filter(it -> it.bond() != Request.Bond.TOLD)
        .forEach(it -> ids.put("request that " + it.owner() + " " + it.purpose(), it.id()));
    return ids;
  }

  private static void write(Ledger ledger, LedgerFact fact, List<?> items) {
    ledger.record(fact, items.isEmpty() ? null : Json.write(items));
  }
}
