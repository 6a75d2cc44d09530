package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudObject;
import dev.chandler.api.Status;
import dev.chandler.core.Action;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Change;
import dev.chandler.core.Entry;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.engine.Engine;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tells users how a pass is going, in the status and in Events. It writes only what is news. */
final class Report implements Line.Observer {
  static final Progress SUSPENDED =
      Progress.Waiting.forEvent(
          Reason.Suspended, "spec.suspend is set, so nothing is done in the cloud");

  /** Reasons that no longer hold once planning starts. */
  private static final Set<String> BLOCKED =
      Set.of(
          Reason.WaitingForDependency.name(),
          Reason.NamespaceNotAdmitted.name(),
          Reason.AccountChanged.name(),
          Reason.Standby.name());

  private final ChandlerObject<?> object;
  private final Services services;
  private final Memory memory;
  private final RunLog log;
  private Status written;
  private boolean available;
  private boolean standby;
  private @Nullable String handledReconcile;
  private @Nullable Work work;
  private @Nullable String targetRevision;
  private Status.@Nullable PasswordStatus password;

  private final Map<String, Following> follows = new TreeMap<>();
  private boolean reachedEnd;
  private Progress.@Nullable Stalled gravest;

  /** A revision of an Account or a Preset, and whether the object has a place in its rollout. */
  private record Following(String revision, boolean paced) {}

  private record Work(Blueprint blueprint, Ledger ledger) {}

  Report(ChandlerObject<?> object, Services services, Memory memory) {
    this.memory = memory;
    this.object = object;
    this.services = services;
    this.written = object.status();
    this.handledReconcile = written.lastHandledReconcile();
    this.available = written.is(Status.AVAILABLE);
    this.password = written.password();
    this.log = new RunLog(written, object.getMetadata().getGeneration(), services.clock());
    services.tally().saw(ObjectKey.of(object), written);
  }

  /** From here on, the names and stages in the status come from these. */
  void follow(Blueprint blueprint, Ledger ledger) {
    work = new Work(blueprint, ledger);
  }

  /** A Resource is to have this revision of its Recipe. */
  void following(String revision) {
    targetRevision = revision;
  }

  void following(String source, String revision, boolean paced) {
    follows.put(source, new Following(revision, paced));
  }

  /** The cloud now matches the revisions that the object follows, whatever else it waits for. */
  void reachedEnd() {
    reachedEnd = true;
  }

  /** Hears only of drift, for a pass over a spec that is no longer the object's. */
  Line.Observer ofDrift() {
    return new Line.Observer() {
      @Override
      public void drifted(String stage, Change change) {
        Report.this.drifted(stage, change);
      }
    };
  }

  void available(boolean whether) {
    available = whether;
  }

  /** The Secrets are now those of the Ledger. */
  void published(@Nullable Password current) {
    password =
        current == null
            ? null
            : new Status.PasswordStatus(
                current.version(), Instant.ofEpochSecond(current.since()).toString());
  }

  /** Another cluster owns the state. */
  void standingBy() {
    standby = true;
  }

  /** A drift check or a retry plans in silence: it may find nothing new to say. */
  @Override
  public void planning(String stage) {
    var newSpec = !object.getMetadata().getGeneration().equals(written.observedGeneration());
    var unblocked =
        written.condition(Status.READY).filter(it -> BLOCKED.contains(it.reason())).isPresent();
    var newRevision = !Objects.equals(targetRevision, written.targetRevision());
    if (newSpec || unblocked || newRevision) {
      write(Progress.Waiting.forEvent(Reason.Planning, "Planning stage " + stage));
    }
  }

  @Override
  public void drifted(String stage, Change change) {
    var found = change.actions().stream().map(Report::drift).collect(joining("; "));
    services
        .events()
        .warning(object, "Drifted", "Changed outside Chandler, and being put back: " + found);
    services.tally().drift(object.getKind()).increment();
    log.add("Drifted: " + found);
  }

  /** A stale read looks the same, so the cloud is compared once more soon. */
  @Override
  public void unrepaired(String stage, Change change) {
    services
        .events()
        .warning(
            object,
            "NotRepaired",
            "The repair has left this as it was, and will not be repeated: "
                + change.actions().stream().map(Report::drift).collect(joining("; ")));
    memory.checkAt(services.clock().instant().plus(Duration.ofMinutes(1)));
  }

  private static String drift(Action action) {
    return switch (action.verb()) {
      case UPDATE -> action.resource() + " " + action.differences();
      case DELETE ->
          "removed "
              + action.resource()
              + action.differences().stream().map(it -> " " + it.before()).collect(joining());
      default -> action.resource() + " (" + action.verb().word() + ")";
    };
  }

  @Override
  public void applying(String stage, Change change) {
    // A call that is repeated until a right arrives is no news, and would hide what is awaited.
    var isRepeat = memory.isRepeated(stage + change.id());
    if (isRepeat
        && written
            .condition(Status.READY)
            .filter(it -> it.reason().equals(Reason.WaitingForCloud.name()))
            .isPresent()) {
      return;
    }
    change.actions().forEach(it -> log.add("Planned: " + it));
    announce(
        Progress.Waiting.forEvent(
            Reason.Applying, "Applying stage " + stage + ": " + change.summary()));
  }

  /** The pass is to end with this, whatever else is wrong. */
  void insteadOfAnyOther(Progress.Stalled stalled) {
    gravest = stalled;
  }

  void finish(Progress ofThePass) {
    var progress = gravest == null ? ofThePass : gravest;
    if (object.awaitsReconcile()) {
      handledReconcile = object.annotation(Annotations.RECONCILE);
    }
    if (progress instanceof Progress.Done) {
      available = true;
    } else if ((work != null
            && (work.ledger().entry().proven() == null
                || Rotation.isReplacingRefused(work.ledger().entry())))
        || (progress instanceof Progress.Stalled stalled
            && stalled.reason() == Reason.LoginRefused)) {
      available = false;
    }
    announce(progress);
  }

  private void announce(Progress progress) {
    var before = headline(written);
    write(progress);
    if (headline(written).equals(before)) {
      return;
    }
    var ready = written.condition(Status.READY).orElseThrow();
    if (progress instanceof Progress.Stalled || ready.reason().equals(Reason.Retrying.name())) {
      services.events().warning(object, ready.reason(), ready.message());
    } else {
      services.events().normal(object, ready.reason(), ready.message());
    }
  }

  private static Optional<String> headline(Status status) {
    return status.condition(Status.READY).map(Report::headline);
  }

  private static String headline(Status.Condition ready) {
    return ready.reason() + ": " + ready.message();
  }

  private void write(Progress progress) {
    var conditions =
        new Conditions(written, object.getMetadata().getGeneration(), services.clock().instant())
            .of(progress, available, standby);
    var ready = conditions.getFirst();
    if (!headline(written).equals(Optional.of(headline(ready)))) {
      log.add(
          ready.reason().equals(Reason.Applying.name())
              ? ready.message().replaceFirst(":.*", "")
              : headline(ready));
    }
    var status = status(progress, conditions);
    if (status.equals(written)) {
      return;
    }
    // The test keeps this status off a new object of the same name.
    var patch =
        List.of(
            Map.of("op", "test", "path", "/metadata/uid", "value", object.getMetadata().getUid()),
            Map.of("op", "add", "path", "/status", "value", status));
    services
        .client()
        .resource(object)
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON), Json.write(patch));
    written = status;
    services.tally().saw(ObjectKey.of(object), status);
  }

  private Status status(Progress progress, List<Status.Condition> conditions) {
    long generation = object.getMetadata().getGeneration();
    var facts =
        progress instanceof Progress.Done done
            ? done.outputs()
            : work != null ? work.blueprint().known() : Outputs.NONE;
    var inForce =
        Optional.ofNullable(work)
            .map(it -> it.ledger().entry().proven())
            .map(Entry.Proven::outputs)
            .orElse(facts);
    var key = ObjectKey.of(object);
    var revisions =
        Revisions.after(
            Revisions.ofRecipe(written),
            progress,
            inForce("revision", inForce, written.revision()),
            targetRevision);
    return new Status(
        generation,
        conditions,
        facts.text("name").orElse(written.name()),
        facts.text("region").orElse(written.region()),
        facts.text("accountId").orElse(written.accountId()),
        available && object instanceof CloudObject<?>
            ? new Status.SecretName(Api.filesSecret(key.kind(), key.name()))
            : null,
        work == null ? written.stages() : stages(work),
        plan(progress),
        handledReconcile,
        password,
        object instanceof Account ? null : inForce("roleArn", inForce, written.roleArn()),
        inForce("delivery", inForce, written.delivery()),
        inForce("roleName", inForce, written.roleName()),
        inForce("release", inForce, written.release()),
        object instanceof CloudObject<?> ? null : inForce("host", inForce, written.host()),
        revisions.applied(),
        revisions.target(),
        revisions.failed(),
        follows(progress),
        work == null ? written.resources() : resources(work),
        log.lines());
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

  /** What it followed before stays only until a pass has shown what it follows now. */
  private Map<String, Status.Revisions> follows(Progress progress) {
    var all = new TreeMap<String, Status.Revisions>();
    for (var source :
        reachedEnd ? follows.keySet() : Sets.union(follows.keySet(), written.follows().keySet())) {
      var before = written.follows().getOrDefault(source, Status.Revisions.NONE);
      var now = standby ? null : follows.get(source);
      all.put(
          source,
          reachedEnd && now != null
              ? new Status.Revisions(now.revision(), now.revision(), null)
              : Revisions.after(
                  before,
                  progress,
                  before.applied(),
                  now != null && now.paced() ? now.revision() : null));
    }
    return Maps.filterValues(all, it -> !it.equals(Status.Revisions.NONE));
  }

  /** What was last written stays, unless the Ledger has been read, and says otherwise. */
  private @Nullable String inForce(String name, Outputs outputs, @Nullable String last) {
    return outputs.text(name).orElse(work == null ? last : null);
  }

  private static List<String> resources(Work work) {
    return work.blueprint().stages().stream()
        .flatMap(stage -> work.ledger().entry().stored(stage.name(), StackStep.STATE).stream())
        .flatMap(state -> Engine.arnsIn(state).stream())
        .distinct()
        .toList();
  }

  private static List<Status.StageStatus> stages(Work work) {
    return work.blueprint().stages().stream()
        .map(
            stage ->
                new Status.StageStatus(stage.name(), work.ledger().entry().isProven(stage.name())))
        .toList();
  }
}
