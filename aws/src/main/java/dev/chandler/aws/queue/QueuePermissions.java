package dev.chandler.aws.queue;

import static dev.chandler.aws.CommonPermissions.HERE;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.CommonPermissions;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Permission;
import java.util.List;
import java.util.Set;

/** The permissions to manage queues in SQS. */
record QueuePermissions() implements IamRequirement {
  @Override
  public String policy() {
    return "queues";
  }

  @Override
  public Set<String> destructive() {
    return Set.of("sqs:DeleteQueue");
  }

  @Override
  public List<Permission> permissions(AccountSpec spec) {
    return List.of(
        Permission.of(
            "sqs",
            """
                CreateQueue DeleteQueue GetQueueAttributes GetQueueUrl ListQueueTags SetQueueAttributes
                TagQueue UntagQueue
                """,
            HERE + "{name}"),
        // IAM checks every call about a subscription against the subscription's topic.
        Permission.of(
            "sns",
            "GetSubscriptionAttributes SetSubscriptionAttributes Subscribe Unsubscribe",
            CommonPermissions.IN_ANY_ACCOUNT + "{name}"));
  }
}
