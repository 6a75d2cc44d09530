package dev.chandler.aws.account;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Ephemeral;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.aws.AccountProviders;
import dev.chandler.aws.AdoptableNames;
import dev.chandler.aws.AllowedAccess;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.Connection;
import dev.chandler.aws.GrantedNames;
import dev.chandler.aws.Tags;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.ReviewsSpec;
import dev.chandler.manifests.BuiltInTemplates;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ProvidesAccount;
import dev.chandler.manifests.quota.QuotaRules;
import dev.chandler.manifests.schema.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An Account creates nothing. It is Ready once its credentials have been shown to work. */
public record AccountKind(AwsGateways gateways, Kinds kinds)
    implements ProvidesAccount, ReviewsSpec<AccountSpec> {
  /** The prefix of the keys that save each region which the Account has had. */
  private static final String REGION = "region/";

  @Override
  public List<Reference> references(AccountSpec spec) {
    return List.of();
  }

  @Override
  public List<Problem> problems(AccountSpec spec) {
    var cloudKinds = kinds.stream().filter(KindType::isCloud).map(KindType::name).toList();
    var problems = new ArrayList<>(Tags.problems(spec.tags()));
    problems.addAll(AccountProviders.problems(spec.providers()));
    problems.addAll(new BuiltInTemplates(kinds).problems(spec));
    problems.addAll(new QuotaRules(kinds).problems(spec.quotas()));
    spec.presets().keySet().stream()
        .filter(kind -> !cloudKinds.contains(kind))
        .forEach(
            kind ->
                problems.add(
                    new Problem(
                        "spec.presets." + kind,
                        "unknown kind" + Spelling.advice(kind, cloudKinds))));
    spec.networks().keySet().stream()
        .filter(region -> !region.matches(CloudSpec.REGION))
        .forEach(
            region ->
                problems.add(
                    new Problem("spec.networks." + region, "is not a region such as eu-west-1")));
    if (spec.defaultDelivery() != null && !spec.defaultDelivery().worksIn(spec.clusters())) {
      problems.add(new Problem("spec.defaultDelivery", spec.defaultDelivery().need()));
    }
    var ephemeral = spec.ephemeral();
    if (ephemeral != null && ephemeral.labelKeys().isEmpty()) {
      problems.add(new Problem("spec.ephemeral.namespaces", Ephemeral.NEEDS_A_LABEL));
    } else if (ephemeral != null && ephemeral.excludesByLabel()) {
      problems.add(
          new Problem(
              "spec.ephemeral.namespaces.matchExpressions",
              "cannot use NotIn or DoesNotExist, since a forgotten label would then make a namespace throwaway. Select by the labels that it must have"));
    }
    return problems;
  }

  @Override
  public Set<Impact> impactsOf(String field, JsonNode before, JsonNode after) {
    return AccountReview.impactsOf(field, before, after);
  }

  @Override
  public Blueprint blueprint(AccountSpec spec, BlueprintContext context) {
    var connection = new Connection(spec.region(), spec.roleArn(), spec.endpoint());
    var stages =
        Lists.newArrayList(new Stage("credentials", _ -> new CallerProof(gateways, connection)));
    var state = spec.state();
    checkStateStays(state, context.proven());
    if (state != null) {
      stages.add(
          new Stage(
              "state",
              _ ->
                  new StateBucketProof(
                      gateways,
                      connection.in(requireNonNullElse(state.region(), spec.region())),
                      state.bucket())));
    }
    if (!spec.providers().isEmpty()) {
      var packages = spec.providers().stream().map(AccountProviders::packageOf).toList();
      stages.add(new Stage("providers", _ -> new ProviderProof(gateways, packages)));
    }
    var regions = new TreeMap<>(context.saved());
    regions.put(REGION + spec.region(), spec.region());
    var known = Outputs.of(spec);
    return new Blueprint(
        regions,
        known.plus(
            Outputs.of(
                Map.of("revision", AccountRevisions.of(known), "regionsUsed", regions.values()))),
        stages,
        _ -> Optional.empty());
  }

  @Override
  public Outputs grants(AccountSpec spec, Predicate<NamespaceSelector> selected) {
    var snapshots =
        spec.adoptable().stream()
            .filter(it -> "Snapshot".equals(it.kind()) && selected.test(it.namespaces()))
            .map(AccountSpec.Adoptable::name)
            .toList();
    var hosts =
        spec.allowedDatabaseHosts().stream()
            .filter(it -> selected.test(it.namespaces()))
            .map(AccountSpec.AllowedHost::host)
            .toList();
    return Outputs.of(AllowedAccess.of(spec, selected))
        .plus(Outputs.of(GrantedNames.of(spec, selected)))
        .plus(Outputs.of(AdoptableNames.of(spec, selected)))
        .plus(hosts.isEmpty() ? Outputs.NONE : new Outputs(Map.of("databaseHosts", hosts)))
        .plus(snapshots.isEmpty() ? Outputs.NONE : new Outputs(Map.of("snapshots", snapshots)));
  }

  @Override
  public String revisionOf(Outputs outputs) {
    return AccountRevisions.of(outputs);
  }

  @Override
  public Outputs whileWaiting(Outputs older, Outputs newest, Set<String> accessFields) {
    return AccountRevisions.whileWaiting(older, newest);
  }

  @Override
  public boolean withdraws(Outputs older, Outputs newest) {
    return AccountRevisions.withdraws(older, newest);
  }

  /**
   * Refuses to move state out of its bucket, since a rebuilt cluster looks for state only where the
   * Account says that it is.
   */
  private static void checkStateStays(AccountSpec.@Nullable State wanted, Outputs proven) {
    var inUse = proven.as(AccountSpec.class).state();
    if (inUse != null && (wanted == null || !wanted.bucket().equals(inUse.bucket()))) {
      throw Failure.permanent(
          Reason.InvalidSpec,
          "spec.state.bucket: state is kept in " + inUse.bucket() + ", and cannot leave it",
          "Undo the edit.");
    }
  }
}
