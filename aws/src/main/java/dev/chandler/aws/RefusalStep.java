package dev.chandler.aws;

import com.google.common.base.Joiner;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Problem;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Optional;

/**
 * Stalls an object that asks for something which it may not have. It runs after the stage that has
 * already left that out, so that a refusal never delays a withdrawal.
 */
public record RefusalStep(Reason reason, String cause, String fix) implements ProofStep {

  public static RefusalStep of(Failure refusal) {
    return new RefusalStep(refusal.reason(), refusal.message(), refusal.fix());
  }

  /** The step for what an Account does not allow, if there is any such thing. */
  public static Optional<RefusalStep> notAllowed(List<Problem> refusals) {
    return Optional.of(
            new RefusalStep(
                Reason.NotAllowed,
                Joiner.on("; ").join(refusals),
                "Remove it, or ask the Account's owner."))
        .filter(_ -> !refusals.isEmpty());
  }

  public Failure failure() {
    return Failure.permanent(reason, cause, fix);
  }

  @Override
  public String fingerprint() {
    return Json.digest(this);
  }

  @Override
  public boolean onlyRefuses() {
    return true;
  }

  /** Returns a refused plan, so that a preview shows the stall. */
  @Override
  public Plan plan(StepContext context) {
    return Plan.refused(failure());
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    throw failure();
  }
}
