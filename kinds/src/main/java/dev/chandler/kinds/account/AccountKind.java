package dev.chandler.kinds.account;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Failure;
import dev.chandler.core.Kind;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.kinds.aws.Connection;
import dev.chandler.kinds.aws.Tags;
import dev.chandler.kinds.schema.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An Account makes nothing. It is Ready once its credentials are seen to work. */
public record AccountKind(Supplier<List<String>> cloudKinds) implements Kind<AccountSpec> {
  /** Starts the key under which each region that it has had is saved. */
  private static final String REGION = "region/";

  @Override
  public List<Reference> references(AccountSpec spec) {
    return List.of();
  }

  @Override
  public List<Problem> problems(AccountSpec spec) {
    var problems = new ArrayList<>(Tags.problems(spec.tags()));
    spec.presets().keySet().stream()
        .filter(kind -> !cloudKinds.get().contains(kind))
        .forEach(
            kind ->
                problems.add(
                    new Problem(
                        "spec.presets." + kind,
                        "unknown kind" + Spelling.advice(kind, cloudKinds.get()))));
    spec.networks().keySet().stream()
        .filter(region -> !region.matches(CloudSpec.REGION))
        .forEach(
            region ->
                problems.add(
                    new Problem("spec.networks." + region, "is not a region such as eu-west-1")));
    if (spec.defaultDelivery() != null && !spec.defaultDelivery().worksIn(spec.clusters())) {
      problems.add(new Problem("spec.defaultDelivery", spec.defaultDelivery().need()));
    }
    return problems;
  }

  @Override
  public Blueprint blueprint(AccountSpec spec, Context context) {
    var connection = new Connection(spec.region(), spec.roleArn(), spec.endpoint());
    var stages = Lists.newArrayList(new Stage("credentials", _ -> new CallerProof(connection)));
    var state = spec.state();
    checkStateStays(state, context.proven());
    if (state != null) {
      stages.add(
          new Stage(
              "state",
              _ ->
                  new StateBucketProof(
                      connection.in(requireNonNullElse(state.region(), spec.region())),
                      state.bucket())));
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

  /** A rebuilt cluster looks for state only where the Account says that it is. */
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
