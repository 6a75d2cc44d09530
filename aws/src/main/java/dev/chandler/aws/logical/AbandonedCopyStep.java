package dev.chandler.aws.logical;

import dev.chandler.aws.database.ServerAccess;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;

/**
 * Takes the place of a {@link CopyStep} once {@code spec.cloneOf} has been removed. It empties a
 * database that has only a part of its copy. No Secret has been published for such a database, so
 * no app has written to it.
 */
record AbandonedCopyStep(ServerAccess access, String database) implements ProofStep {
  /** The saved value that says that a spec has asked for a copy. */
  static final String WAS_COPY = "copy";

  @Override
  public String fingerprint() {
    return "abandoned";
  }

  @Override
  public boolean isCheckedForDrift() {
    return false;
  }

  @Override
  public Plan plan(StepContext context) {
    if (context.hasHadResources() || !access.server().exists()) {
      return Plan.nothing(Outputs.NONE);
    }
    var changes = access.read(context, it -> access.dialect().discardUnfinishedCopy(it, database));
    return access.plan(context, changes, () -> Outputs.NONE);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
