package dev.chandler.aws;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Address;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Kind;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    var lineage = ledger.lineage();
    var hasMoved = !lineage.former().isEmpty();
    var account = requireNonNull(references.get(CloudAccount.of(spec))).as(CloudAccount.class);
    var region = requireNonNullElse(spec.region(), account.region());
    if (spec.name() != null) {
      var found = Map.of("region", region);
      return hasMoved && isFound(found, gateways, account) ? found : Map.of();
    }
    var names = gateways.earlierNames();
    var hasLookup = lookup(ledger).isPresent();
    var moved =
        names.ofMoved(ledger.address(), account, spec.region(), hasMoved).stream()
            .filter(it -> hasLookup || lineage.generated(it.name()));
    // The tagging API lists no roles.
    var derived =
        lineage.former().stream()
            .filter(_ -> hasLookup)
            .map(it -> new EarlierNames.Candidate(derivedFrom(it), region));
    return Streams.concat(
            names.of(ledger.address(), account, spec.region()).stream(), moved, derived)
        .map(it -> Map.of("name", it.name(), "region", it.region()))
        .filter(this::isThere)
        .findFirst()
        .orElse(Map.of());
  }

  /** Whether the resource that the spec and the Ledger name exists, and is the object's. */
  boolean findsOwn(AwsGateways gateways) {
    var account = requireNonNull(references.get(CloudAccount.of(spec))).as(CloudAccount.class);
    var saved = ledger.entry().saved().getOrDefault("region", account.region());
    return isFound(Map.of("region", requireNonNullElse(spec.region(), saved)), gateways, account);
  }

  /**
   * Whether the object's resource exists under this name. A Recipe with no imports has no lookup,
   * so the owner tag that led to the candidate is accepted as proof.
   */
  private boolean isThere(Map<String, String> candidate) {
    var draft = ledger.draft();
    draft.save(candidate);
    return lookup(draft).stream()
        .allMatch(it -> it.find().equals(new Lookup.Owned(ledger.address().mark())));
  }

  /** The same test, for a name that no owner tag has led to. */
  private boolean isFound(Map<String, String> place, AwsGateways gateways, CloudAccount account) {
    var connection = account.connection().in(requireNonNull(place.get("region")));
    return lookup(ledger).isPresent()
        ? isThere(place)
        : !new OwnerSearch(gateways.aws(), connection).of(ledger.address()).isEmpty();
  }

  private Optional<Lookup> lookup(Ledger with) {
    return stacks(with).stream()
        .flatMap(it -> it.resources().stream())
        .flatMap(it -> Stream.ofNullable(it.lookup()))
        .findFirst();
  }

  private String derivedFrom(Address former) {
    var context =
        new BlueprintContext(former, 0, references, Map.of(), Outputs.NONE, Password.UNCHOSEN);
    return requireNonNull(kind.blueprint(spec, context).save().get("name"));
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
