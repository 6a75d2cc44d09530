package dev.chandler.reconciler.memory;

import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.List;

/**
 * Stands for a role's logins in a database server, which can be withdrawn while their stage stalls.
 * They are the role's setting {@code logins}, and are written under the name {@code ROLE/logins}.
 */
record LoginsStep(ScriptedCloud cloud, String role, String logins, boolean isAllowed)
    implements Step {
  @Override
  public String fingerprint() {
    return logins + isAllowed;
  }

  @Override
  public Plan plan(StepContext context) {
    if (!isAllowed) {
      throw Failure.permanent(Reason.NotAllowed, "A login is not allowed", "Remove it.");
    }
    return planWithdrawal(context);
  }

  @Override
  public Plan planWithdrawal(StepContext context) {
    if (!cloud.isReachable) {
      throw Failure.temporary("The server did not answer");
    }
    var settings = cloud.read(role).settings;
    if (logins.equals(settings.get("logins"))) {
      return Plan.nothing(Outputs.NONE);
    }
    return Plan.of(
        List.of(new Action(Action.Verb.UPDATE, "logins", false, List.of())),
        () -> {
          cloud.write(
              ScriptedCloud.Verb.UPDATE,
              context,
              role + "/logins",
              () -> settings.put("logins", logins));
          return Outputs.NONE;
        });
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
