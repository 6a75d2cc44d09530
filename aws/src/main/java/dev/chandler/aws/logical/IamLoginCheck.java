package dev.chandler.aws.logical;

import dev.chandler.aws.Access;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Map;

/**
 * Finds the IAM logins that a role's policy must not name. Two Identities derive the same login if
 * one has a name that the other has moved from. This step leaves the stall to {@link
 * IamLoginsStep}, so that it delays no withdrawal.
 *
 * @param roleStage the stage that writes the policy
 */
public record IamLoginCheck(List<Access> access, String roleStage) implements ProofStep {
  private static final String WITHHELD = "withheldLogins";

  /** The access without the logins that this step's outputs withhold. */
  public static List<Access> permitted(List<Access> access, Outputs outputs) {
    var withheld = outputs.text(WITHHELD).orElse("").lines().toList();
    return access.stream()
        .filter(it -> !(it instanceof IamLogin login && withheld.contains(login.arn())))
        .toList();
  }

  @Override
  public String fingerprint() {
    return Json.digest(IamLogin.granted(access).stream().map(IamLogin::arn).toList());
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var withheld =
        IamLogin.granted(access).stream()
            .filter(it -> !mayName(it, context))
            .map(IamLogin::arn)
            .toList();
    return new Progress.Done(
        withheld.isEmpty()
            ? Outputs.NONE
            : new Outputs(Map.of(WITHHELD, String.join("\n", withheld), Outputs.RETRY, true)));
  }

  /** While a server cannot be read, the role keeps the logins that it has, and gets no other. */
  private boolean mayName(IamLogin login, StepContext context) {
    var server = login.access();
    try {
      return !server.server().exists()
          || server
              .read(context, admin -> server.dialect().logins(admin, List.of(login.username())))
              .stream()
              .noneMatch(it -> server.isAnothers(it, context));
    } catch (Failure unreadable) {
      var entry = context.ledger().entry();
      // With no state there is nothing to withdraw, and a role that is found again has logins in
      // use.
      if (context.isNew() && !entry.stagesWithStoredValues().contains(roleStage)) {
        throw unreadable;
      }
      return IamLoginsStep.hasMade(login, entry);
    }
  }
}
