package dev.chandler.core;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The {@link Request}s in a Ledger: those that its object has made, and those that it has had. */
public record Requests(LedgerEntry entry) {

  /** The name under which each stage stores the requests that it makes. */
  private static final String MADE = "requests";

  /** The name under which a stage counts its {@linkplain #doubt doubts}. */
  private static final String DOUBTS = "doubts";

  /**
   * Says that something which an owner has granted is not in effect, so that the object's owners
   * check for drift. It counts once for each of the object's own drift checks.
   */
  public static void doubt(StepContext context) {
    if (context.options().recheck()) {
      context.store(
          DOUBTS, Integer.toString(context.stored(DOUBTS).map(Integer::parseInt).orElse(0) + 1));
    }
  }

  public int doubts() {
    return entry.storedAnywhere(DOUBTS).stream().mapToInt(Integer::parseInt).sum();
  }

  public List<Request> made() {
    return byId(parse(entry.storedAnywhere(MADE).stream()));
  }

  /** Whether the object has made each of these requests. */
  boolean includeAll(List<Request> requests) {
    var ids = made().stream().map(Request::id).collect(toSet());
    return requests.stream().allMatch(it -> ids.contains(it.id()));
  }

  public List<ReceivedRequest> received() {
    return entry
        .recorded(LedgerFact.REQUESTS_RECEIVED)
        .map(it -> List.of(Json.read(it, ReceivedRequest[].class)))
        .orElse(List.of());
  }

  /** A value that changes when the object's requests or answers do. Empty if it has neither. */
  public String revision() {
    var ids = made().stream().map(Request::id).toList();
    var answers = Answer.all(proven());
    return ids.isEmpty() && answers.isEmpty()
        ? ""
        : Json.digest(List.of(ids, answers, doubts())).substring(0, 12);
  }

  /** Whether the received requests have changed since the last complete run. */
  public boolean haveChanged() {
    return !Answer.having(received()).text(Answer.SEEN).equals(proven().text(Answer.SEEN));
  }

  /** The ids of the received requests that are permitted. */
  public Set<String> permitted() {
    return received().stream()
        .filter(ReceivedRequest::permitted)
        .map(it -> it.request().id())
        .collect(toSet());
  }

  /** Whether a request that has been answered is no longer made, or no longer permitted. */
  public boolean includeWithdrawal() {
    return haveChanged() && takeBack(_ -> true);
  }

  /** Whether any request that has been granted, or that was never awaited, must be taken back. */
  public boolean needRevoking() {
    return takeBack(Answer::grants);
  }

  private boolean takeBack(Predicate<Answer> which) {
    var permitted = permitted();
    return received().stream().anyMatch(ReceivedRequest::mustBeRevoked)
        || Answer.all(proven()).entrySet().stream()
            .anyMatch(
                it ->
                    !permitted.contains(it.getKey())
                        && which.test(Json.convert(it.getValue(), Answer.class)));
  }

  /** Whether the object's last proven outputs grant this request. */
  public boolean hasGranted(Request request) {
    return Answer.in(proven(), request).filter(Answer::grants).isPresent();
  }

  private Outputs proven() {
    return entry.proven() == null ? Outputs.NONE : entry.proven().outputs();
  }

  public static void receive(Ledger ledger, List<ReceivedRequest> requests) {
    ledger.record(LedgerFact.REQUESTS_RECEIVED, requests.isEmpty() ? null : Json.write(requests));
  }

  /**
   * Makes a step's requests. The stage's earlier requests stay for as long as its resources may
   * rest on them: until the step is done, or, if they pin their owner, until the whole run is.
   */
  static void make(StepContext context, Step step, boolean isDone) {
    var keepsAll = !isDone && !(step instanceof ProofStep);
    var earlier = parse(context.stored(MADE).stream()).filter(it -> keepsAll || it.pins());
    store(context, Stream.concat(earlier, step.requests().stream()).toList());
  }

  /**
   * Drops the requests that a run which has reached its end no longer needs.
   *
   * @param steps all the steps of that run
   */
  static void trim(Ledger ledger, Map<StepContext, Step> steps) {
    var stages = steps.keySet().stream().map(StepContext::stage).collect(toSet());
    ledger.entry().stagesWithStoredValues().stream()
        .filter(it -> !stages.contains(it))
        .forEach(stage -> ledger.update(entry -> entry.withStored(stage, MADE, null)));
    steps.forEach(
        (context, step) -> {
          var earlier = parse(context.stored(MADE).stream()).filter(it -> !it.pins());
          store(context, Stream.concat(earlier, step.requests().stream()).toList());
        });
  }

  /** An entry whose requests still name the same owners, once it has left this namespace. */
  static LedgerEntry madeFromOutside(LedgerEntry entry, String namespace) {
    var result = entry;
    for (var stage : entry.stagesWithStoredValues()) {
      var requests =
          parse(entry.stored(stage, MADE).stream())
              .map(
                  it ->
                      new Request(
                          it.id(),
                          new Reference(
                              it.owner().kind(),
                              it.owner().namespace(namespace) + "/" + it.owner().localName()),
                          it.purpose(),
                          it.bond(),
                          it.terms()))
              .toList();
      result = result.withStored(stage, MADE, requests.isEmpty() ? null : Json.write(requests));
    }
    return result;
  }

  private static Stream<Request> parse(Stream<String> lists) {
    return lists.flatMap(it -> Stream.of(Json.read(it, Request[].class)));
  }

  private static void store(StepContext context, List<Request> requests) {
    context.store(MADE, requests.isEmpty() ? null : Json.write(byId(requests.stream())));
  }

  private static List<Request> byId(Stream<Request> requests) {
    return List.copyOf(
        requests.collect(toMap(Request::id, it -> it, (first, _) -> first, TreeMap::new)).values());
  }

  /** The actions that show, in a plan, how these requests differ from those that have been made. */
  List<Action> changesTo(List<Request> wanted) {
    var before = shown(made());
    var after = shown(wanted);
    var granted =
        shown(Stream.concat(made().stream(), wanted.stream()).filter(Request::awaits).toList());
    var actions = new ArrayList<Action>();
    Sets.union(after.keySet(), before.keySet())
        .forEach(
            name -> {
              if (!after.get(name).equals(before.get(name))) {
                var verb =
                    !after.containsKey(name)
                        ? Action.Verb.DELETE
                        : before.containsKey(name) ? Action.Verb.UPDATE : Action.Verb.CREATE;
                var impacts =
                    granted.containsKey(name)
                        ? Impact.ofGrants(before.get(name), after.get(name))
                        : Set.<Impact>of();
                actions.add(new Action(verb, name, false, List.of()).marked(impacts));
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
}
