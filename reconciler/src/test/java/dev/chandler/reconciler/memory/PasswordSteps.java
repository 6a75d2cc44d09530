package dev.chandler.reconciler.memory;

import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.Stage;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.util.List;
import java.util.Map;

/**
 * The stages that set a resource's password and log in with it, as a Database's and a Cache's do.
 */
final class PasswordSteps {
  private PasswordSteps() {}

  /**
   * The two stages.
   *
   * @param overlaps whether the previous password works beside a new one, until it is retired
   */
  static List<Stage> of(ScriptedCloud cloud, String name, Password password, boolean overlaps) {
    return List.of(
        new Stage(
            "password",
            earlier ->
                new Set(cloud, name, password, overlaps, earlier.text(ResourceStep.ID).orElse(""))),
        new Stage(
            "login",
            earlier -> new Login(cloud, name, password, earlier.text(ResourceStep.ID).orElse(""))));
  }

  private static boolean isSuperseded(ScriptedCloud.Resource resource, Password password) {
    var last = resource.lastPassword;
    return last != null
        && !last.value().equals(password.value())
        && last.since() > password.since();
  }

  private static Progress.Stalled refused(String why) {
    return new Progress.Stalled(Reason.LoginRefused, why, "Run chandler rotate.");
  }

  /** No cloud gives a password back, so this goes by its own record of what it has set. */
  private record Set(
      ScriptedCloud cloud, String name, Password password, boolean overlaps, String resourceId)
      implements Step {
    private static final String IN_FORCE = "in-force";

    @Override
    public String fingerprint() {
      return inForce() + password.alone();
    }

    private String inForce() {
      return password.digest() + resourceId;
    }

    @Override
    public Plan plan(StepContext context) {
      var resource = resourceId.isEmpty() ? null : cloud.read(name);
      if (resource == null) {
        return Plan.nothing(Outputs.NONE);
      }
      if (!context
          .stored(IN_FORCE)
          .map(inForce()::equals)
          .orElse(password.found() && !resource.passwords.isEmpty())) {
        if (isSuperseded(resource, password)) {
          throw Failure.of(refused(name + " has a later password than this object's state"));
        }
        return write(
            context,
            Verb.SET_PASSWORD,
            () -> {
              resource.passwords.remove(password.value());
              resource.passwords.add(password.value());
              resource
                  .passwords
                  .subList(0, Math.max(0, resource.passwords.size() - (overlaps ? 2 : 1)))
                  .clear();
              resource.lastPassword = password;
            });
      }
      if (password.alone()
          && resource.passwords.size() > 1
          && resource.passwords.getLast().equals(password.value())) {
        return write(
            context,
            Verb.RETIRE_PASSWORD,
            () -> resource.passwords.retainAll(List.of(password.value())));
      }
      return Plan.of(List.of(), () -> remember(context));
    }

    private Plan write(StepContext context, Verb verb, Runnable effect) {
      return Plan.of(
          List.of(new Action(Action.Verb.UPDATE, verb.name(), false, List.of())),
          () -> {
            cloud.write(verb, context, name, effect);
            return remember(context);
          });
    }

    private Outputs remember(StepContext context) {
      context.store(IN_FORCE, inForce());
      return Outputs.NONE;
    }

    @Override
    public Plan planRemoval(StepContext context) {
      return Plan.nothing(Outputs.NONE);
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      var resource = cloud.read(name);
      if (resource == null) {
        throw Failure.temporary(name + " has gone");
      }
      return new Progress.Done(
          new Outputs(
              Map.of(
                  Outputs.OVERLAP,
                  resource.passwords.size() > 1
                      && resource.passwords.getLast().equals(password.value()))));
    }
  }

  private record Login(ScriptedCloud cloud, String name, Password password, String resourceId)
      implements ProofStep {
    @Override
    public String fingerprint() {
      return password.digest() + password.alone() + resourceId;
    }

    @Override
    public boolean provesBinding() {
      return true;
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      var resource = cloud.read(name);
      if (resource == null || !cloud.isReachable) {
        return resource != null && isSuperseded(resource, password)
            ? refused(name + " has a later password than this object's state")
            : new Progress.Done(Outputs.note("login", "The login was not checked"));
      }
      return resource.passwords.contains(password.value())
          ? new Progress.Done(Outputs.NONE)
          : refused(name + " refuses the password");
    }
  }
}
