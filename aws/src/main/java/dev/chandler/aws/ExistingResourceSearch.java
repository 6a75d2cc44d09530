package dev.chandler.aws;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.PlacedSpec;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Kind;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Looks for the resource of an object that has no Ledger, under the name prefixes and regions that
 * its Account has had. Without this search, an edit of the Account would lead to a second resource.
 */
record ExistingResourceSearch<S extends PlacedSpec>(
    Kind<S> kind, S spec, Ledger ledger, Map<Reference, Outputs> references) {
  /** The name and region to save. Empty if nothing is found. */
  Map<String, String> find(AwsGateways gateways) {
    // Building the Blueprint refuses a spec that does not fit its Account, such as one with a
    // misspelled region, before AWS is called.
    var _ = stacks(ledger);
    if (spec.name() != null) {
      return Map.of();
    }
    var account = requireNonNull(references.get(CloudAccount.of(spec))).as(CloudAccount.class);
    return gateways.earlierNames().of(ledger.address(), account, spec.region()).stream()
        .map(it -> Map.of("name", it.name(), "region", it.region()))
        .filter(this::isThere)
        .findFirst()
        .orElse(Map.of());
  }

  /**
   * Whether the object's resource exists under this name. A Recipe with no imports has no lookup,
   * so the owner tag that led to the candidate is accepted as proof.
   */
  private boolean isThere(Map<String, String> candidate) {
    var draft = ledger.draft();
    draft.save(candidate);
    return stacks(draft).stream()
        .flatMap(it -> it.resources().stream())
        .flatMap(it -> Stream.ofNullable(it.lookup()))
        .limit(1)
        .allMatch(it -> it.find().equals(new Lookup.Owned(ledger.address().mark())));
  }

  private List<Stack> stacks(Ledger with) {
    return kind
        .blueprint(spec, BlueprintContext.of(with, 0, references))
        .steps(with.entry())
        .values()
        .stream()
        .flatMap(it -> it instanceof StackStep step ? Stream.of(step.stack()) : Stream.empty())
        .toList();
  }
}
