package dev.chandler.aws.links;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.PolicySpec;
import dev.chandler.aws.AccessTarget;
import dev.chandler.aws.AwsKind;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.kind.AnswersRequests;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.Shareable;
import dev.chandler.manifests.Movable;
import java.util.List;
import java.util.Set;

/**
 * A kind whose resource has a policy. An edit that names something new waits until that exists, so
 * that a misspelled name never ends a link that works.
 */
public interface PolicyKind<S extends PolicySpec>
    extends AwsKind<S>,
        Movable<S>,
        AccessTarget,
        GrantsAccess<S>,
        AnswersRequests<S>,
        Shareable<S> {

  @Override
  default ObjectNode withoutLinks(ObjectNode written) {
    var alone = written.deepCopy();
    if (alone.hasNonNull("kmsKey")) {
      alone.put("kmsKeyArn", TeamKey.placeholder("us-east-1", "000000000000"));
    }
    return alone.remove(
        List.of(
            "kmsKey", "statements", "subscriptions", "deadLetter", "accessLogs", "replication"));
  }

  @Override
  default Set<String> accessFields() {
    return Set.of("statements");
  }

  @Override
  default boolean needsChange(Request request) {
    return Terms.needChange(request);
  }

  @Override
  default boolean isEssential(Reference reference) {
    return true;
  }

  @Override
  default boolean exceeds(S spec, Outputs account) {
    return Owner.exceeds(spec, account);
  }
}
