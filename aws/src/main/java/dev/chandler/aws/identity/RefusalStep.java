package dev.chandler.aws.identity;

import com.google.common.base.Joiner;
import dev.chandler.api.Delivery;
import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.AllowedAccess;
import dev.chandler.aws.CloudAccount;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Optional;

/**
 * Stalls an Identity that asks for something which its Account or a Recipe does not allow. It runs
 * after the role's stage, which has already removed that access.
 */
record RefusalStep(Reason reason, String cause, String fix) implements ProofStep {
  static Optional<RefusalStep> of(IdentitySpec spec, Outputs account, Delivery delivery) {
    var refusals = account.as(AllowedAccess.class).refusals(spec);
    if (account.is(Outputs.WITHDRAWN)) {
      return Optional.of(
          new RefusalStep(
              Reason.NamespaceNotAdmitted,
              "The Account does not admit this namespace",
              "Ask the Account's owner."));
    }
    if (!refusals.isEmpty()) {
      return Optional.of(
          new RefusalStep(
              Reason.NotAllowed,
              Joiner.on("; ").join(refusals),
              "Remove it, or ask the Account's owner."));
    }
    return Optional.of(
            new RefusalStep(
                Reason.InvalidSpec,
                "spec.delivery: " + delivery.need(),
                "Fix the Account, or set it to Secret."))
        .filter(_ -> !delivery.worksIn(account.as(CloudAccount.class).clusters()));
  }

  static Optional<RefusalStep> ofTargets(List<Access> access) {
    return access.stream()
        .flatMap(it -> it.refusal().stream())
        .findFirst()
        .map(it -> new RefusalStep(it.reason(), it.message(), it.fix()));
  }

  Failure failure() {
    return Failure.permanent(reason, cause, fix);
  }

  @Override
  public String fingerprint() {
    return Json.digest(this);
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
