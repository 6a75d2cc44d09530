package dev.chandler.aws;

import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.StepContext;
import dev.chandler.core.kind.CloudKind;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.engine.Engine;
import java.util.List;
import java.util.Map;

/** A kind whose resources are in an AWS account. */
public interface AwsKind<S extends PlacedSpec> extends CloudKind<S> {
  AwsGateways gateways();

  /**
   * What the Account's role must be allowed, in order to manage this kind. Empty if that is not
   * known beforehand.
   */
  List<IamRequirement> iamRequirements();

  /**
   * What the permissions boundary must allow for roles that use this kind, or that this kind
   * creates.
   */
  default List<BoundaryShare> boundaryShare() {
    return List.of();
  }

  /** The ARNs in a stage's state. A resource that is only a setting of another has no ARN. */
  @Override
  default List<String> resourceIds(LedgerEntry entry, String stage) {
    return entry
        .stored(stage, StackStep.STATE)
        .map(it -> Engine.valuesIn(it, "arn"))
        .orElse(List.of());
  }

  @Override
  default List<String> disown(StepContext context, Outputs account) {
    return new OwnerTags(gateways().aws(), account.as(CloudAccount.class), context).remove();
  }

  @Override
  default boolean hasUnfinishedCreate(LedgerEntry entry) {
    return Engine.hasUnfinishedCreate(entry);
  }

  @Override
  default Map<String, String> findExisting(
      S spec, Ledger ledger, Map<Reference, Outputs> references) {
    return new ExistingResourceSearch<>(this, spec, ledger, references).find(gateways());
  }

  @Override
  default boolean hasUnrecordedResource(S spec, Ledger ledger, Map<Reference, Outputs> references) {
    return new ExistingResourceSearch<>(this, spec, ledger, references).findsOwn(gateways());
  }
}
