package dev.chandler.aws.kafka;

import com.google.common.collect.Sets;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.List;

/**
 * Makes a cluster deny everything that no ACL allows, before a user can log in. These default-deny
 * ACLs belong to the cluster, and stay when the user is deleted.
 */
record DefaultDenyStep(UserLogins user, boolean wanted) implements Step {
  @Override
  public String fingerprint() {
    return Json.digest(List.of(user.cluster().arn(), wanted));
  }

  @Override
  public Plan plan(StepContext context) {
    if (!wanted || !user.seesAcls()) {
      return Plan.nothing(Outputs.NONE);
    }
    var cluster = user.cluster();
    var brokers = KafkaAdmin.asAdmin(cluster, user.place());
    var missing =
        Sets.difference(
            Sets.union(Acls.fence(), Acls.ofBrokers(cluster)), brokers.acls(Acls.LITERAL));
    // These ACLs allow, but their effect is to shut out every user who has none.
    return Plan.of(
        Acls.actions(Action.Verb.CREATE, missing).stream()
            .map(it -> it.marked(Impact.TAKES_ACCESS_AWAY))
            .toList(),
        () -> {
          brokers.create(missing);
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
