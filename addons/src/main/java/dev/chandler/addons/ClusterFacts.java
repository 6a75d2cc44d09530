package dev.chandler.addons;

import static java.util.Objects.requireNonNullElseGet;

import dev.chandler.api.AddonRole;
import dev.chandler.api.Delivery;
import dev.chandler.api.Network;
import dev.chandler.aws.CloudAccount;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The facts about the cluster and its Account that go into chart values and IAM policies. Each fact
 * is looked up only if it is used.
 */
final class ClusterFacts {
  private static final String OWNER_ID = "ownerId";

  private final ResolvedAddon resolved;
  private final BlueprintContext context;
  private final Map<String, String> save = new HashMap<>();

  ClusterFacts(ResolvedAddon resolved, BlueprintContext context) {
    this.resolved = resolved;
    this.context = context;
  }

  CloudAccount account() {
    return context.outputsOf(resolved.account()).as(CloudAccount.class);
  }

  String cluster() {
    if (resolved.spec().cluster() != null) {
      return resolved.spec().cluster();
    }
    var clusters = account().clusters();
    if (clusters.size() != 1) {
      throw Failure.invalid(
          "spec.cluster",
          "is needed, since " + resolved.account() + " lists " + clusters.size() + " clusters",
          "Name this one.");
    }
    return clusters.getFirst().name();
  }

  /** Returns the cluster's region if the Account names one, or else the Account's region. */
  String region() {
    return account().clusters().stream()
        .filter(
            it ->
                resolved.spec().cluster() == null
                    ? account().clusters().size() == 1
                    : it.name().equals(resolved.spec().cluster()))
        .flatMap(it -> Stream.ofNullable(it.region()))
        .findFirst()
        .orElse(account().region());
  }

  /** Returns the delivery that a new Identity would get. */
  Delivery delivery() {
    return resolved.role().map(AddonRole::delivery).orElseGet(() -> account().deliveryForNew());
  }

  Optional<String> vpcId() {
    return account().networkIn(region()).map(Network::vpcId);
  }

  /** Returns the id that marks the add-on's DNS records. It is saved, so that it never changes. */
  String ownerId() {
    return save.computeIfAbsent(
        OWNER_ID,
        _ ->
            requireNonNullElseGet(
                context.saved().get(OWNER_ID), () -> cluster() + "-" + resolved.name()));
  }

  boolean hasMonitoring() {
    return requireNonNullElseGet(
        resolved.spec().monitoring(),
        () -> ChartValues.read(AddonKind.SERVICE_MONITORS, context).isPresent());
  }

  /** Returns the value of a placeholder in a role's policies. */
  String named(String placeholder) {
    return switch (placeholder) {
      case "partition" -> account().partition();
      case "accountId" -> account().accountId();
      case "region" -> region();
      default -> cluster();
    };
  }

  Map<String, String> save() {
    return Map.copyOf(save);
  }
}
