package dev.chandler.reconciler.memory;

import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Keeps one resource of the scripted cloud. It follows the same rules as the OpenTofu engine does
 * for a stack.
 */
record ResourceStep(
    ScriptedCloud cloud,
    String name,
    Map<String, String> settings,
    boolean holdsData,
    ClusterClaim claim)
    implements Step {
  static final String ID = "id";

  /** The settings that grant access. */
  private static final List<String> GRANTS = List.of("access", "subscribers");

  @Override
  public String fingerprint() {
    return name + new TreeMap<>(settings) + claim;
  }

  @Override
  public boolean seesOwner() {
    return true;
  }

  @Override
  public boolean needs(String resource) {
    return resource.equals(name);
  }

  @Override
  public Plan plan(StepContext context) {
    var found = cloud.read(name);
    var isBound = context.ledger().entry().isBound() && context.adoption() == Adoption.ALLOWED;
    if (isBound && (found == null || (found.owner != null && !isOurs(found, context)))) {
      throw Failure.permanent(Reason.Vanished, name + " has gone, or is another's", "Restore it.");
    }
    return found == null
        ? planFrom(null, context)
        : planFrom(found, context).finding(new Outputs(Map.of(ID, Integer.toString(found.id))));
  }

  @Override
  public Plan planAccess(StepContext context) {
    var found = cloud.read(name);
    if (found == null || !isOurs(found, context)) {
      return Plan.nothing(Outputs.NONE);
    }
    var grants = differences(found).stream().filter(it -> GRANTS.contains(it.field())).toList();
    return Plan.of(
        grants.isEmpty() ? List.of() : List.of(new Action(Action.Verb.UPDATE, name, false, grants)),
        () -> {
          cloud.write(
              Verb.WITHDRAW,
              context,
              name,
              () -> grants.forEach(it -> found.settings.put(it.field(), it.after())));
          return Outputs.NONE;
        });
  }

  private Plan planFrom(ScriptedCloud.Resource found, StepContext context) {
    if (found == null) {
      if (context.adoption() != Adoption.NOT_ASKED && context.stored(ID).isEmpty()) {
        throw Failure.permanent(
            Reason.CannotAdopt, "There is no " + name + " to adopt", "Check the name.");
      }
      var isLost = holdsData && context.hasHadResources();
      return plan(
          context,
          new Action(isLost ? Action.Verb.RECREATE : Action.Verb.CREATE, name, isLost, List.of()),
          () -> create(context));
    }
    var adopts = !isOurs(found, context);
    if (adopts && (found.owner != null || context.adoption() != Adoption.ALLOWED)) {
      throw Failure.permanent(
          found.owner == null && context.adoption() == Adoption.FORBIDDEN
              ? Reason.CannotAdopt
              : Reason.NameTaken,
          name + " is not this object's",
          "Choose another name.");
    }
    var differences = differences(found);
    if (differences.stream().anyMatch(Action.Difference::forcesReplacement)) {
      if (adopts || found.adopted) {
        throw Failure.permanent(
            Reason.CannotAdopt, "What was adopted is never replaced", "Undo the edit.");
      }
      return plan(
          context,
          new Action(Action.Verb.REPLACE, name, holdsData, differences),
          () -> {
            destroy(context);
            create(context);
          });
    }
    if (!adopts && !context.ledger().address().mark().equals(found.owner)) {
      differences.add(
          new Action.Difference(
              "tags.chandler.dev/owner", found.owner, context.ledger().address().mark(), false));
    }
    if (differences.isEmpty() && !adopts) {
      return Plan.of(List.of(), () -> remember(context));
    }
    var keepsLess = retention(settings) < retention(found.settings);
    return plan(
        context,
        new Action(adopts ? Action.Verb.ADOPT : Action.Verb.UPDATE, name, keepsLess, differences),
        () ->
            cloud.write(
                adopts ? Verb.ADOPT : keepsLess ? Verb.KEEP_LESS : Verb.UPDATE,
                context,
                name,
                () -> {
                  found.adopted |= adopts;
                  set(found, context);
                }));
  }

  @Override
  public Plan planRemoval(StepContext context) {
    var found = cloud.read(name);
    return found == null || !isOurs(found, context)
        ? Plan.nothing(Outputs.NONE)
        : Plan.of(
            List.of(new Action(Action.Verb.DELETE, name, holdsData, List.of())),
            () -> {
              destroy(context);
              return Outputs.NONE;
            });
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return cloud.read(name) == null
        ? context.backoff().waitUntilDeadline(name + " is not there yet")
        : new Progress.Done(Outputs.NONE);
  }

  private boolean isOurs(ScriptedCloud.Resource found, StepContext context) {
    var owner = context.ledger().entry().owner();
    var isOurs = context.ledger().lineage().isOwner(found.owner);
    if (isOurs
        && owner != null
        && owner.claim() != null
        && found.claim != null
        && owner.claim().yieldsTo(found.claim)) {
      throw Failure.standby(name);
    }
    return isOurs;
  }

  private List<Action.Difference> differences(ScriptedCloud.Resource found) {
    var differences = new ArrayList<Action.Difference>();
    new TreeMap<>(settings)
        .forEach(
            (field, wanted) -> {
              if (!wanted.equals(found.settings.get(field))) {
                differences.add(
                    new Action.Difference(
                        field,
                        found.settings.getOrDefault(field, ""),
                        wanted,
                        field.equals(ScriptedCloud.ENGINE)));
              }
            });
    if (claim != null && !claim.equals(found.claim)) {
      differences.add(
          new Action.Difference(
              "tags.chandler.dev/cluster", String.valueOf(found.claim), claim.toString(), false));
    }
    return differences;
  }

  private static int retention(Map<String, String> settings) {
    return Integer.parseInt(settings.getOrDefault(ScriptedCloud.RETENTION, "0"));
  }

  /** As with OpenTofu, the plan's id covers the resource that it starts from. */
  private Plan plan(StepContext context, Action action, Runnable apply) {
    var from =
        Optional.ofNullable(cloud.read(name))
            .map(it -> Integer.toString(it.id))
            .or(() -> context.stored(ID))
            .orElse("");
    return Plan.of(
        from + Json.write(action) + action.differences(),
        List.of(action),
        () -> {
          apply.run();
          return remember(context);
        });
  }

  private void create(StepContext context) {
    cloud.write(Verb.CREATE, context, name, () -> set(cloud.create(name, settings), context));
  }

  private void destroy(StepContext context) {
    cloud.write(Verb.DESTROY, context, name, () -> cloud.resources.remove(name));
  }

  private void set(ScriptedCloud.Resource resource, StepContext context) {
    resource.settings.putAll(settings);
    resource.owner = context.ledger().address().mark();
    resource.claim = claim;
  }

  private Outputs remember(StepContext context) {
    var resource = cloud.read(name);
    context.store(ID, Integer.toString(resource.id));
    return new Outputs(
        Map.of(ID, Integer.toString(resource.id), Outputs.ADOPTED, resource.adopted));
  }
}
