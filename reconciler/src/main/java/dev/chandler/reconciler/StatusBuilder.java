package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.KindType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one reconcile has learned about its object so far, and the status that follows from it. It
 * does no I/O.
 */
final class StatusBuilder {
  /** A revision of an Account or a Preset, and whether the object takes a place in its rollout. */
  record Following(String revision, boolean inRollout) {}

  /** The blueprint that is being run, and its Ledger. */
  record Work(Blueprint blueprint, Ledger ledger) {
    List<String> stageNames() {
      return blueprint.stages().stream().map(Stage::name).toList();
    }
  }

  /** The object's side of its links: what it uses, and the revision of its requests and answers. */
  record Links(List<String> uses, @Nullable String revision) {}

  private final KindType<?, ?> kind;
  private final ChandlerObject<?> object;
  private @Nullable String handledReconcile;

  final Map<String, Following> follows = new TreeMap<>();
  @Nullable Work work;
  Links links;
  List<String> usedBy;
  List<String> differences;
  @Nullable String templateRevision;
  Status.@Nullable PasswordStatus password;
  Status.@Nullable Throwaway throwaway;
  boolean available;
  boolean standby;
  boolean reachedEnd;

  StatusBuilder(KindType<?, ?> kind, ChandlerObject<?> object) {
    this.kind = kind;
    this.object = object;
    this.handledReconcile = object.status().lastHandledReconcile();
    this.available = object.status().is(Status.AVAILABLE);
    this.password = object.status().password();
    this.links = new Links(object.status().uses(), object.status().linksRevision());
    this.throwaway = object.status().throwaway();
    this.usedBy = object.status().usedBy();
    this.differences =
        ReportableSpec.reports(object.getSpec()) ? object.status().differences() : List.of();
  }

  /**
   * Takes in the result of the reconcile. A failure makes the object unavailable only if its Secret
   * no longer works.
   */
  void finish(Progress progress) {
    if (object.awaitsReconcile()) {
      handledReconcile = object.annotation(Annotations.RECONCILE);
    }
    var isBroken =
        (work != null
                && (work.ledger().entry().proven() == null
                    || work.ledger().entry().hasLostAccess()
                    || Rotation.isReplacingRefused(work.ledger().entry())))
            || (progress instanceof Progress.Stalled stalled
                && stalled.reason() == Reason.LoginRefused);
    available = progress instanceof Progress.Done || (available && !isBroken);
  }

  /**
   * Builds the next status. Fields that this reconcile has learned nothing about keep their values
   * from the last status.
   */
  Status build(
      Status last, Progress progress, List<Status.Condition> conditions, List<String> log) {
    var outputs =
        progress instanceof Progress.Done done
            ? done.outputs()
            : work != null ? work.blueprint().known() : Outputs.NONE;
    return new Status(
        object.getMetadata().getGeneration(),
        conditions,
        outputs.text("name").orElse(last.name()),
        outputs.text("region").orElse(last.region()),
        outputs.text("accountId").orElse(last.accountId()),
        available && kind.isCloud()
            ? new Status.SecretName(Api.filesSecret(kind.name(), object.getMetadata().getName()))
            : null,
        work == null ? last.stages() : stages(work),
        plan(progress),
        differences,
        approvalsUsed(last),
        handledReconcile,
        password,
        follows(last, progress),
        work == null
            ? last.resources()
            : new RecordedResources(kind, work.ledger().entry()).ids(work.stageNames()),
        work == null
            ? last.formerNames()
            : work.ledger().lineage().former().stream()
                .map(it -> it.namespace() + "/" + it.name())
                .toList(),
        links.uses(),
        usedBy,
        links.revision(),
        log,
        throwaway,
        kindsFields(last, progress, outputs));
  }

  /**
   * The count of used approvals. It never falls, since a lower count in the Ledger is what shows
   * that the Ledger has been restored.
   */
  private @Nullable Integer approvalsUsed(Status last) {
    int used =
        Math.max(
            requireNonNullElse(last.approvalsUsed(), 0),
            work == null ? 0 : work.ledger().entry().approvalsUsed());
    return used == 0 ? null : used;
  }

  /**
   * The kind's own status fields. They describe what was last proven, because that is what is in
   * force.
   */
  private Map<String, Object> kindsFields(Status last, Progress progress, Outputs outputs) {
    var inForce =
        Optional.ofNullable(work)
            .map(it -> it.ledger().entry().proven())
            .map(LedgerEntry.Proven::outputs)
            .orElse(outputs);
    var fields = new TreeMap<String, Object>();
    for (var name : kind.statusFields()) {
      Optional.ofNullable(inForce.values().get(name))
          .<Object>map(it -> it instanceof List ? it : it.toString())
          .or(() -> Optional.ofNullable(last.fields().get(name)).filter(_ -> work == null))
          .ifPresent(it -> fields.put(name, it));
    }
    if (kind.logic() instanceof TemplateInstance) {
      var revisions =
          Revisions.after(
              Revisions.ofTemplate(last),
              progress,
              (String) fields.get(Status.REVISION),
              templateRevision);
      fields.compute(Status.TARGET_REVISION, (_, _) -> revisions.target());
      fields.compute(Status.FAILED_REVISION, (_, _) -> revisions.failed());
    }
    return fields;
  }

  private static Status.@Nullable HeldPlan plan(Progress progress) {
    return switch (progress) {
      case Progress.Stalled stalled when stalled.held() != null ->
          new Status.HeldPlan(requireNonNull(stalled.held()).id(), stalled.held().summary());
      case Progress.Done done ->
          done.outputs()
              .text(Outputs.OPTIONAL_PLAN)
              .map(
                  id ->
                      new Status.HeldPlan(
                          id, done.outputs().text(Outputs.OPTIONAL_SUMMARY).orElse("")))
              .orElse(null);
      default -> null;
    };
  }

  /**
   * The value of {@code status.follows}. An Account or a Preset that the object no longer follows
   * stays listed until a reconcile completes all its stages.
   */
  private Map<String, Status.Revisions> follows(Status last, Progress progress) {
    var all = new TreeMap<String, Status.Revisions>();
    for (var source :
        reachedEnd ? follows.keySet() : Sets.union(follows.keySet(), last.follows().keySet())) {
      var before = last.follows().getOrDefault(source, Status.Revisions.NONE);
      var now = standby ? null : follows.get(source);
      all.put(
          source,
          reachedEnd && now != null
              ? new Status.Revisions(now.revision(), now.revision(), null)
              : Revisions.after(
                  before,
                  progress,
                  before.applied(),
                  now != null && now.inRollout() ? now.revision() : null));
    }
    return Maps.filterValues(all, it -> !it.equals(Status.Revisions.NONE));
  }

  private static List<Status.StageStatus> stages(Work work) {
    return work.stageNames().stream()
        .map(it -> new Status.StageStatus(it, work.ledger().entry().isProven(it)))
        .toList();
  }
}
