package dev.chandler.tofu.engine;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.StepContext;
import dev.chandler.core.StoredNames;
import dev.chandler.tofu.Attachment;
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
 * Finds the attachments that others have added to a stack's resources. On a resource that Chandler
 * created, a new attachment is drift. An attachment that was there when Chandler first read the
 * resource is kept, and is removed only with an approval.
 */
final class ForeignAttachments {
  private static final String KEY = "additions";

  /**
   * The Ledger key for the addresses that an OpenTofu module's apply may have written, and whose
   * attachments have not been recorded since.
   */
  private static final String UNREAD = "additionsUnread";

  private static final int MAX_CONTENT_LENGTH = 2000;

  /**
   * What a stage stores about attachments.
   *
   * @param kept a digest of each kept attachment's content, by name
   * @param own the names of the attachments that an OpenTofu module sets inline, as part of another
   *     resource
   * @param harmless the names of the attachments that neither grant access nor delete data
   */
  private record Known(Map<String, String> kept, Set<String> own, Set<String> harmless) {}

  private final StepContext context;
  private final CloudRules rules;
  private final boolean isFirstLook;
  private final Set<String> own;
  private final Map<String, String> kept = new TreeMap<>();
  private final Set<String> harmless = new TreeSet<>();
  private final List<Action> actions = new ArrayList<>();
  private final List<Attachment> removed = new ArrayList<>();
  private final boolean approved;
  private final StoredNames unread;
  private final boolean isWholePlan;

  /** Reads the attachments of each resource that the plan has found in the cloud. */
  ForeignAttachments(
      StepContext context,
      CloudRules rules,
      List<ResourceChange> state,
      List<ResourceChange> plan,
      Predicate<String> destroys,
      Planner.Goal goal,
      Set<String> excluded) {
    this.context = context;
    this.rules = rules;
    var known = known(context);
    this.isFirstLook = known.isEmpty();
    this.own = new TreeSet<>(known.map(Known::own).orElse(Set.of()));
    this.approved = isApproved(context);
    this.unread = new StoredNames(context, UNREAD);
    this.isWholePlan = excluded.isEmpty();
    var written = unread.all();
    var present = Stream.concat(state.stream(), plan.stream()).toList();
    for (var resource : plan.stream().filter(it -> it.before().isObject()).toList()) {
      for (var addition : rules.additions(resource)) {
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
        if (written.contains(resource.address()) && !wasKept && !replaced) {
          own.add(addition.name());
        } else if (goal == Planner.Goal.REMOVED) {
          var action = action(Action.Verb.DELETE, addition);
          actions.add(action.with(action.review().without(Impact.WIDENS_ACCESS)));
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

  private void decide(Attachment addition, boolean adopted, boolean wasKept, boolean goesAnyway) {
    if (goesAnyway) {
      // On a first read after a crash or a lost state, the attachment is one that an earlier run
      // set, so overwriting it needs no approval.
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

  /**
   * Whether the attachment is harmless. If it is kept in any case, a refusal to read it must not
   * stall the object.
   */
  private static boolean stays(Attachment addition, boolean isKept) {
    try {
      return addition.stays().getAsBoolean();
    } catch (Failure unreadable) {
      if (!isKept || unreadable.isTemporary()) {
        throw unreadable;
      }
      return false;
    }
  }

  /** Returns the plan's change, with the actions on attachments added. */
  Change addedTo(Change change) {
    if (actions.isEmpty()) {
      return change;
    }
    var id =
        approved && change.isEmpty()
            ? optionalChange(context, known(context).orElseThrow().kept()).id()
            : Json.digest(List.of(change.id(), actions));
    return new Change(id, Stream.concat(change.actions().stream(), actions.stream()).toList());
  }

  /** Whether no attachment is to be removed, and the Ledger already lists all those that stay. */
  boolean isSettled() {
    return actions.isEmpty()
        && unread.all().isEmpty()
        && known(context).map(Known::kept).orElse(Map.of()).equals(kept)
        && known(context).map(Known::harmless).orElse(Set.of()).equals(harmless);
  }

  void apply() {
    removed.forEach(it -> it.remove().run());
    context.store(KEY, Json.write(new Known(kept, own, harmless)));
    if (isWholePlan) {
      unread.set(Set.of());
    }
  }

  /**
   * Call this before an OpenTofu module's apply writes these resources. If {@link #learnFrom} does
   * not follow, the next plan does its work.
   */
  void expectWritesTo(List<String> addresses) {
    unread.add(addresses);
  }

  /**
   * After an OpenTofu module's apply, records the new attachments of the resources that it wrote as
   * the module's own.
   */
  void learnFrom(List<ResourceChange> state) {
    var written = unread.all();
    state.stream()
        .filter(it -> written.contains(it.address()))
        .flatMap(it -> rules.additions(it).stream())
        .filter(
            it ->
                !digest(it).equals(kept.get(it.name()))
                    && state.stream()
                        .noneMatch(other -> it.isSetBy().test(other.type(), other.before())))
        .forEach(it -> own.add(it.name()));
    context.store(KEY, Json.write(new Known(kept, own, harmless)));
    unread.set(Set.of());
  }

  /** Whether a plan may find work to do even if the cloud has not changed since the last plan. */
  static boolean mayChange(StepContext context) {
    return known(context).isEmpty() || isApproved(context) || context.stored(UNREAD).isPresent();
  }

  private static boolean isApproved(StepContext context) {
    return known(context)
        .map(it -> optionalChange(context, it.kept()))
        .filter(it -> !it.isEmpty() && context.approvalFor(it).equals(context.options().approval()))
        .isPresent();
  }

  /** The outputs that report, in the status, which attachments stay. */
  static Outputs outputs(StepContext context) {
    var harmless = new TreeSet<>(known(context).map(Known::harmless).orElse(Set.of()));
    return ofKept(context)
        .plus(
            harmless.isEmpty()
                ? Outputs.NONE
                : new Outputs(
                    Map.of(
                        Outputs.OTHERS_ADDITIONS,
                        "These additions grant no access and delete no data, so Chandler leaves them: "
                            + String.join(", ", harmless))));
  }

  private static Outputs ofKept(StepContext context) {
    var change = optionalChange(context, known(context).map(Known::kept).orElse(Map.of()));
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
                    context.approvalFor(change),
                    Outputs.OPTIONAL_SUMMARY,
                    "remove " + names)));
  }

  private static Change optionalChange(StepContext context, Map<String, String> kept) {
    return new Change(
        Json.digest(List.of(context.ledger().address(), kept)),
        new TreeSet<>(kept.keySet())
            .stream().map(it -> new Action(Action.Verb.OVERWRITE, it, false, List.of())).toList());
  }

  private static Optional<Known> known(StepContext context) {
    return context.stored(KEY).map(it -> Json.read(it, Known.class));
  }

  private Action action(Action.Verb verb, Attachment addition) {
    return new Action(
        verb,
        addition.name(),
        false,
        addition.content().isEmpty()
            ? List.of()
            : List.of(
                new Action.Difference(
                    Attachment.CONTENT,
                    Ascii.truncate(addition.content(), MAX_CONTENT_LENGTH, "..."),
                    "",
                    false)),
        rules.reviewRemoval(addition));
  }

  private static String digest(Attachment addition) {
    return Json.digest(addition.content());
  }
}
