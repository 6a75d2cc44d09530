package dev.chandler.reconciler;

import com.google.common.base.Joiner;
import com.google.common.collect.Streams;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.quota.Caps;
import dev.chandler.manifests.quota.Claim;
import dev.chandler.manifests.quota.Totals;
import dev.chandler.manifests.quota.UnusualSizes;
import dev.chandler.manifests.quota.Usage;
import dev.chandler.reconciler.cluster.ClusterReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks a plan's objects against limits one by one, and against quotas all together. */
final class LimitsPreview {
  /**
   * One object's claim.
   *
   * @param replaces the name in this namespace that has its resource now
   */
  private record Counted(Proposal proposal, Caps caps, Claim claim, String replaces) {}

  private final String namespace;
  private final ClusterObjects cluster;
  private final ClusterReader reader;
  private final Environment environment;
  private final Map<Proposal, Counted> counted = new ConcurrentHashMap<>();
  private final Map<Caps, Totals> present = Collections.synchronizedMap(new HashMap<>());

  LimitsPreview(
      String namespace, ClusterObjects cluster, ClusterReader reader, Environment environment) {
    this.namespace = namespace;
    this.cluster = cluster;
    this.reader = reader;
    this.environment = environment;
  }

  /**
   * Checks one object, and returns the notes for its result. Objects may be checked at once.
   *
   * @param draft the object's Ledger as a reconcile would have prepared it
   * @throws Failure if the spec goes past a limit
   */
  <S> List<String> check(
      Proposal proposal, SpecLayers<S> layers, Map<Reference, Outputs> references, Ledger draft) {
    var kind = layers.kind();
    var spec = layers.spec();
    var running = new RunningSpecs<>(kind, holderOf(draft), references);
    var notes = new ArrayList<>(new LimitCheck<>(layers, running).run());
    if (!(spec instanceof CloudSpec cloud)) {
      return notes;
    }
    var quota = NamespaceQuota.of(kind, spec, namespace, references, cluster, reader, environment);
    quota.ifPresent(it -> count(proposal, it, spec, running));
    if (ReportableSpec.reports(spec)) {
      return notes;
    }
    var caps =
        quota
            .map(NamespaceQuota::caps)
            .orElseGet(
                () -> Caps.of(cloud.account(), List.of(), namespace, kind.name(), _ -> true));
    new UnusualSizes<>(layers.limits(), caps)
        .warnings(running.actual(spec), running.recorded())
        .forEach(it -> notes.add("warning: " + it + ". " + UnusualSizes.FIX));
    return notes;
  }

  /** The Ledger that has the resource now. A draft already shows a move as done. */
  private Ledger holderOf(Ledger draft) {
    var former = draft.lineage().former();
    if (former.isEmpty() || !new MoveRecord(draft.entry()).awaitsMarks()) {
      return draft;
    }
    var old = environment.ledgers().open(former.getLast()).draft();
    return old.entry().served() && !new MoveRecord(old.entry()).hasLeft() ? old : draft;
  }

  private <S> void count(
      Proposal proposal, NamespaceQuota<S> quota, S spec, RunningSpecs<S> running) {
    var caps = quota.caps();
    var actual = running.actual(spec);
    var wanted = running.wanted(caps, spec);
    var holder = running.ledger().address();
    var isHere = holder.namespace().equals(namespace);
    var recorded = running.usage(caps);
    var held =
        !isHere
            ? Usage.NONE
            : recorded.covers(wanted) ? recorded : running.usageInCloud(caps, spec);
    var _ = present.computeIfAbsent(caps, _ -> quota.read().totals());
    counted.put(
        proposal,
        new Counted(
            proposal,
            caps,
            new Claim(proposal.name(), actual, held, wanted),
            isHere ? holder.name() : proposal.name()));
  }

  /** The results, with an error in place of each one for which its namespace has no room. */
  List<Result> withinQuotas(List<Proposal> proposals, List<Result> results) {
    var refused = new HashMap<Proposal, Failure>();
    proposals.stream()
        .flatMap(it -> Stream.ofNullable(counted.get(it)))
        .collect(Collectors.groupingBy(Counted::caps))
        .forEach(
            (caps, together) ->
                refused.putAll(refusals(caps, together, freed(caps, proposals, results))));
    return Streams.zip(
            proposals.stream(),
            results.stream(),
            (proposal, result) ->
                Optional.ofNullable(refused.get(proposal))
                    .map(it -> PlanResults.failed(proposal, it))
                    .orElse(result))
        .toList();
  }

  /** The names whose resources the same request destroys. */
  private static Stream<String> freed(Caps caps, List<Proposal> proposals, List<Result> results) {
    return Streams.zip(proposals.stream(), results.stream(), Map::entry)
        .filter(it -> it.getKey().spec() == null && it.getKey().kind().equals(caps.kind()))
        .map(Map.Entry::getValue)
        .filter(it -> it.error().isEmpty())
        .filter(
            it ->
                it.actions().stream()
                    .anyMatch(action -> action.verb().equals(Action.Verb.DELETE.word())))
        .map(Result::name);
  }

  private Map<Proposal, Failure> refusals(Caps caps, List<Counted> together, Stream<String> freed) {
    var renamed = together.stream().filter(it -> !it.replaces().equals(it.claim().name()));
    var gone = Stream.concat(freed, renamed.map(Counted::replaces)).collect(Collectors.toSet());
    var totals = present.getOrDefault(caps, Totals.NONE);
    for (var name : gone) {
      totals = totals.with(name, Usage.NONE);
    }
    var claims = together.stream().map(Counted::claim).filter(it -> !gone.contains(it.name()));
    var problems = Claim.refusals(caps, totals, claims.toList());
    var failures = new HashMap<Proposal, Failure>();
    for (var each : together) {
      Optional.ofNullable(problems.get(each.claim().name()))
          .map(it -> Failure.permanent(Reason.OverQuota, Joiner.on("; ").join(it), caps.fix()))
          .ifPresent(it -> failures.put(each.proposal(), it));
    }
    return failures;
  }
}
