package dev.chandler.aws.kafka;

import dev.chandler.aws.Placement;
import dev.chandler.core.Answer;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * When a SCRAM cluster has Chandler's own user. An adopted cluster gets it only once a KafkaUser
 * asks for it, and then keeps it. Any other has it from the start.
 */
record Administrator(Placement place, BlueprintContext context) {

  /** The cluster's output that is true until it has the user. */
  private static final String LACKED = "lacksAdministrator";

  /** The key that is saved once a KafkaUser has asked. */
  private static final String ASKED = "administrator-asked";

  /** A user can make a request only of a cluster that is shared with it, so any request counts. */
  private boolean wasAsked() {
    return context.saved().containsKey(ASKED) || !context.requests().isEmpty();
  }

  boolean isWanted() {
    return wasAsked() || !place.addsNothingUnasked(context);
  }

  /** The values that the cluster's blueprint saves. */
  Map<String, String> save() {
    var save = new TreeMap<>(place.saveWithAdoption(context));
    if (wasAsked()) {
      save.put(ASKED, "");
    }
    return save;
  }

  /** The cluster's outputs, which its users see only once they are proven. */
  Outputs outputs() {
    return context.requests().stream()
        .map(it -> Answer.GRANTED.to(it.request()))
        .reduce(isWanted() ? Outputs.NONE : new Outputs(Map.of(LACKED, true)), Outputs::plus);
  }

  static boolean isLackedBy(Outputs cluster) {
    return cluster.is(LACKED);
  }

  /** The step with which a KafkaUser asks its cluster for the user, and waits. */
  static RequestStep requestOf(Reference cluster, BlueprintContext user) {
    return RequestStep.of(
        List.of(
            Request.of(
                user.address(),
                cluster,
                "add the user " + ClusterOutputs.ADMIN + ", as which Chandler manages ACLs",
                Request.Bond.AWAITED,
                Map.of())),
        user);
  }
}
