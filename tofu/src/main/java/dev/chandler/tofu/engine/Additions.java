package dev.chandler.tofu.engine;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.tofu.Addition;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.ResourceChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What others have added to a stack's resources. On a resource that Chandler made, that is drift.
 * But what a resource had when it was first looked at is kept, and goes only with an approval.
 */
final class Additions {
  private static final String KEY = "additions";
  private static final int MAX_CONTENT_LENGTH = 2000;

  /**
   * What a stage stores of them.
   *
   * @param kept a digest of the content of each that is kept, by its name
   * @param own the names of those that a module sets from within another resource
   * @param harmless the names of those that neither grant nor delete
   */
  private record Known(Map<String, String> kept, Set<String> own, Set<String> harmless) {}

  private final Job job;
  private final CloudRules rules;
  private final boolean isFirstLook;
  private final Set<String> own;
  private final Map<String, String> kept = new TreeMap<>();
  private final Set<String> harmless = new TreeSet<>();
  private final List<Action> actions = new ArrayList<>();
  private final List<Addition> removed = new ArrayList<>();
  private final boolean approved;

  /** Looks at the cloud, for the resources that a plan has found there. */
  Additions(
      Job job,
      CloudRules rules,
      List<ResourceChange> state,
      List<ResourceChange> plan,
      Predicate<String> destroys,
      Planner.Goal goal,
      Set<String> excluded) {
    this.job = job;
    this.rules = rules;
    var known = known(job);
    this.isFirstLook = known.isEmpty();
    this.own = new TreeSet<>(known.map(Known::own).orElse(Set.of()));
    this.approved = isApproved(job);
    var present = Stream.concat(state.stream(), plan.stream()).toList();
    for (var resource : plan.stream().filter(it -> it.before().isObject()).toList()) {
      for (var addition : rules.additions(resource, job.tools())) {
        if (own.contains(addition.name())
            || present.stream().anyMatch(it -> addition.isSetBy().test(it.type(), it.before()))) {
          continue;
        }
        var wasKept =
            known.map(it -> digest(addition).equals(it.kept().get(addition.name()))).orElse(true);
        var replaced = plan.stream().anyMatch(it -> addition.isSetBy().test(it.type(), it.after()));
        if (replaced && addition.content().isEmpty()) {
          continue;
        }
        if (goal == Planner.Goal.REMOVED) {
          actions.add(action(Action.Verb.DELETE, addition));
        } else if (excluded.contains(addition.name())) {
          kept.put(addition.name(), digest(addition));
        } else {
          decide(
              addition,
              rules.isAdopted(resource),
              wasKept,
              replaced || destroys.test(resource.address()));
        }
      }
    }
  }

  private void decide(Addition addition, boolean adopted, boolean wasKept, boolean goesAnyway) {
    if (goesAnyway) {
      // After a crash, or with a lost state, it is what an earlier run set.
      if (adopted || (wasKept && !isFirstLook) || addition.stays().getAsBoolean()) {
        actions.add(action(Action.Verb.OVERWRITE, addition));
      }
      return;
    }
    if (adopted) {
      return;
    }
    if (stays(addition, wasKept && !approved)) {
      harmless.add(addition.name());
      return;
    }
    if (wasKept && !approved) {
      kept.put(addition.name(), digest(addition));
    } else {
      actions.add(action(wasKept ? Action.Verb.OVERWRITE : Action.Verb.DELETE, addition));
      removed.add(addition);
    }
  }

  /** One that is kept in any case must not stall the object, even if it may not be read. */
  private static boolean stays(Addition addition, boolean isKept) {
    try {
      return addition.stays().getAsBoolean();
    } catch (Failure unreadable) {
      if (!isKept || unreadable.isTemporary()) {
        throw unreadable;
      }
      return false;
    }
  }

  /** The plan's change, with these actions too. */
  Change addedTo(Change change) {
    if (actions.isEmpty()) {
      return change;
    }
    var id =
        approved && change.isEmpty()
            ? optionalChange(job, known(job).orElseThrow().kept()).id()
            : Json.digest(List.of(change.id(), actions));
    return new Change(id, Stream.concat(change.actions().stream(), actions.stream()).toList());
  }

  /** Whether the cloud has nothing to be removed, and the Ledger knows all that is kept. */
  boolean isSettled() {
    return actions.isEmpty()
        && known(job).map(Known::kept).orElse(Map.of()).equals(kept)
        && known(job).map(Known::harmless).orElse(Set.of()).equals(harmless);
  }

  void apply() {
    removed.forEach(it -> it.remove().run());
    job.store(KEY, Json.write(new Known(kept, own, harmless)));
  }

  /** After a module's apply, what its resources have beyond what was seen before is its own. */
  void learnFrom(List<ResourceChange> state, Predicate<String> written) {
    state.stream()
        .filter(it -> written.test(it.address()))
        .flatMap(it -> rules.additions(it, job.tools()).stream())
        .filter(
            it ->
                !digest(it).equals(kept.get(it.name()))
                    && state.stream()
                        .noneMatch(other -> it.isSetBy().test(other.type(), other.before())))
        .forEach(it -> own.add(it.name()));
    job.store(KEY, Json.write(new Known(kept, own, harmless)));
  }

  /** Whether a plan may have work to do although the cloud is as it was at the last one. */
  static boolean mayChange(Job job) {
    return known(job).isEmpty() || isApproved(job);
  }

  private static boolean isApproved(Job job) {
    return known(job)
        .map(it -> optionalChange(job, it.kept()))
        .filter(it -> !it.isEmpty() && job.approvalFor(it).equals(job.orders().approval()))
        .isPresent();
  }

  /** What the status is to say of those that stay. */
  static Outputs outputs(Job job) {
    var harmless = new TreeSet<>(known(job).map(Known::harmless).orElse(Set.of()));
    return ofKept(job)
        .plus(
            harmless.isEmpty()
                ? Outputs.NONE
                : new Outputs(
                    Map.of(
                        Outputs.OTHERS_ADDITIONS,
                        "Someone has added what grants and deletes nothing, and so stays: "
                            + String.join(", ", harmless))));
  }

  private static Outputs ofKept(Job job) {
    var change = optionalChange(job, known(job).map(Known::kept).orElse(Map.of()));
    if (change.isEmpty()) {
      return Outputs.NONE;
    }
    var names = change.actions().stream().map(Action::resource).collect(joining(", "));
    return Outputs.note(
            "additions",
            "Kept, although the spec does not have it: "
                + names
                + ". To remove that, approve the plan in status.plan")
        .plus(
            new Outputs(
                Map.of(
                    Outputs.OPTIONAL_PLAN,
                    job.approvalFor(change),
                    Outputs.OPTIONAL_SUMMARY,
                    "remove " + names)));
  }

  private static Change optionalChange(Job job, Map<String, String> kept) {
    return new Change(
        Json.digest(List.of(job.ledger().address(), kept)),
        new TreeSet<>(kept.keySet())
            .stream().map(it -> new Action(Action.Verb.OVERWRITE, it, false, List.of())).toList());
  }

  private static Optional<Known> known(Job job) {
    return job.stored(KEY).map(it -> Json.read(it, Known.class));
  }

  private static Action action(Action.Verb verb, Addition addition) {
    return new Action(
        verb,
        addition.name(),
        false,
        addition.content().isEmpty()
            ? List.of()
            : List.of(
                new Action.Difference(
                    "content",
                    Ascii.truncate(addition.content(), MAX_CONTENT_LENGTH, "..."),
                    "",
                    false)));
  }

  private static String digest(Addition addition) {
    return Json.digest(addition.content());
  }
}
