package dev.chandler.importers.qontract;

import com.google.common.base.Ascii;
import dev.chandler.api.IdentitySpec;
import dev.chandler.importers.estate.Remark;
import java.util.List;
import java.util.Map;

/**
 * The IAM user that the old pipeline makes for an entry. It leaves the old state with the entry, or
 * the pipeline would delete the keys that the app still uses.
 */
record OldUser(Move move) {

  /** Declares a user with its key, and a policy of the same name. */
  void inState(String name) {
    move.inState("aws_iam_user", name);
    move.inState("aws_iam_access_key", name);
    policyInState(name);
  }

  void policyInState(String label) {
    move.inState("aws_iam_policy", label);
    move.inState("aws_iam_user_policy_attachment", label);
  }

  /** Replaces a user whose one policy is about these objects. */
  void replace(IdentitySpec.Level level, List<PlannedObject> objects) {
    grant(replacement(), level, objects);
    policyInState(move.id());
  }

  void grant(PlannedObject identity, IdentitySpec.Level level, List<PlannedObject> objects) {
    identity.set(
        "access",
        objects.stream()
            .map(it -> Map.of(Ascii.toLowerCase(it.kind()), it.name(), "level", level))
            .toList(),
        identity.main().origin());
  }

  /** Plans the Identity that replaces the user. It has no rights yet. */
  PlannedObject replacement() {
    var entry = move.entry();
    var user =
        move.declareMain("aws_iam_user")
            .set("arn", entry.account().arn("iam", "", "user/" + move.id()));
    move.inState("aws_iam_access_key", move.id());
    var identity = move.plan("Identity", move.id(), user);
    identity.set("region", entry.region(), move.values().get("region"));
    identity.set("tags", entry.tags(), entry.own().get("tags"));
    user.origin()
        .remark(
            Remark.Kind.TASK,
            ("the keys of IAM user %s stay in Secret %s. Set spec.serviceAccount of %s, move the app to it,"
                    + " and then delete the user")
                .formatted(move.id(), entry.secretName(), identity));
    return identity;
  }
}
