package dev.chandler.core;

import dev.chandler.core.Entry.StageRecord;
import dev.chandler.core.Progress.Done;
import dev.chandler.core.Progress.Stalled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes one object through its stages: plan, guard, apply, prove.
 *
 * <p>A pass goes as far as it can without waiting. The Ledger says where the next one starts, so a
 * pass may be cut short anywhere.
 */
public final class Line {
  /** Hears of slow work before it starts. */
  public interface Observer {
    void planning(String stage);

    void applying(String stage, Change change);
  }

  private final Ledger ledger;
  private final Tools tools;
  private final Patience patience;
  private final Observer observer;

  public Line(Ledger ledger, Tools tools, Patience patience, Observer observer) {
    this.ledger = ledger;
    this.tools = tools;
    this.patience = patience;
    this.observer = observer;
  }

  /**
   * Makes one pass.
   *
   * @param recheck whether to plan and prove even the stages that have not changed
   */
  public Progress advance(Blueprint blueprint, boolean recheck) {
    ledger.update(entry -> entry.withSaved(blueprint.save()));
    var outputs = blueprint.known();
    var stages = blueprint.stages();
    for (int i = 0; i < stages.size(); i++) {
      var progress = attempt(stages.get(i), outputs, recheck);
      if (!(progress instanceof Done done)) {
        stopShort(stages.subList(i + 1, stages.size()), progress);
        return progress;
      }
      outputs = outputs.plus(done.outputs());
    }
    var proven = new Entry.Proven(outputs, blueprint.binding().apply(outputs).orElse(null));
    ledger.update(entry -> entry.withProven(proven));

    return new Done(outputs);
  }

  private Progress attempt(Stage stage, Outputs earlier, boolean recheck) {
    var job = new Job(stage.name(), ledger, tools, patience);
    try {
      return run(stage.step().apply(earlier), job, earlier, recheck);
    } catch (Failure failure) {
      record(job, null);
      return failure.progress(patience);
    }
  }

  private Progress run(Step step, Job job, Outputs earlier, boolean recheck) {
    var last = ledger.entry().stages().get(job.stage());
    if (last != null && last.fingerprint().equals(step.fingerprint()) && !recheck) {
      return last.proven() ? new Done(last.outputs()) : prove(step, job, earlier, last.outputs());
    }
    observer.planning(job.stage());
    Outputs made;
    try (var plan = step.plan(job)) {
      if (!plan.change().isEmpty()) {
        record(job, null);
        var objection = Guard.objection(plan.change());
        if (objection.isPresent()) {
          return objection.get();
        }
        observer.applying(job.stage(), plan.change());
      }
      made = plan.apply();
    }
    return prove(step, job, earlier, made);
  }

  private Progress prove(Step step, Job job, Outputs earlier, Outputs made) {
    var progress = step.prove(job, earlier.plus(made));
    switch (progress) {
      case Done done -> {
        var outputs = made.plus(done.outputs());
        record(job, new StageRecord(step.fingerprint(), outputs, true));
        return new Done(outputs);
      }
      case Progress.Waiting _ -> record(job, new StageRecord(step.fingerprint(), made, false));
      case Stalled _ -> record(job, null);
    }
    return progress;
  }

  /** Later stages rest on the one that stopped, so their proofs no longer count. */
  private void stopShort(List<Stage> later, Progress progress) {
    later.forEach(stage -> ledger.update(entry -> entry.withStage(stage.name(), null)));
    if (progress instanceof Stalled stalled && stalled.reason() == Reason.Vanished) {
      ledger.update(entry -> entry.withProven(null));
    }
  }

  private void record(Job job, @Nullable StageRecord record) {
    ledger.update(entry -> entry.withStage(job.stage(), record));
  }
}
