package dev.chandler.aws.database;

import dev.chandler.aws.LoginStep;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.List;

/**
 * Sets the master password, once for each password and instance. This is a stage of its own, so
 * that only the login check runs between changing the password and updating the Secret.
 *
 * <p>The password is set again on a new instance, since an interrupted restore leaves the
 * snapshot's password.
 */
record PasswordStep(DatabaseLookups cloud, Password password, String incarnation) implements Step {
  private static final String IN_FORCE = "in-force";

  @Override
  public String fingerprint() {
    return Json.digest(List.of(password.digest(), incarnation));
  }

  @Override
  public Plan plan(StepContext context) {
    if (incarnation.isEmpty()) {
      return Plan.nothing(Outputs.NONE);
    }
    // During an adoption the user may try several passwords before one is right. None of them is to
    // be set on the instance.
    if ((password.found() && context.isNew())
        || context.stored(IN_FORCE).map(fingerprint()::equals).orElse(password.found())) {
      return Plan.of(List.of(), () -> remember(context));
    }
    if (cloud.hasLaterPassword(password)) {
      throw Failure.of(LoginStep.superseded("Database " + cloud.place().name()));
    }
    return Plan.of(
        List.of(
            new Action(Action.Verb.UPDATE, "master password", false, List.of())
                .marked(Impact.INTERRUPTS_SERVICE)),
        () -> {
          cloud.serving();
          cloud.tag(password);
          cloud.modify(
              "changing the password", request -> request.masterUserPassword(password.value()));
          return remember(context);
        });
  }

  private Outputs remember(StepContext context) {
    context.store(IN_FORCE, fingerprint());
    return Outputs.NONE;
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var pending = cloud.serving().pendingModifiedValues();
    return pending != null && pending.masterUserPassword() != null
        ? context
            .backoff()
            .waitWithoutDeadline("Database " + cloud.place().name() + " is changing its password")
        : new Progress.Done(Outputs.NONE);
  }
}
