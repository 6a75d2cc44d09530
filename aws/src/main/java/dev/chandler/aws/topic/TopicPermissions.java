package dev.chandler.aws.topic;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.CommonPermissions;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Permission;
import java.util.List;
import java.util.Set;

/** The permissions to manage topics in SNS. */
record TopicPermissions() implements IamRequirement {
  @Override
  public String policy() {
    return "queues";
  }

  @Override
  public Set<String> destructive() {
    return Set.of("sns:DeleteTopic");
  }

  @Override
  public List<Permission> permissions(AccountSpec spec) {
    return List.of(
        Permission.of(
            "sns",
            """
            CreateTopic DeleteTopic GetTopicAttributes ListSubscriptionsByTopic ListTagsForResource
            SetTopicAttributes TagResource Unsubscribe UntagResource
            """,
            CommonPermissions.HERE + "{name}"));
  }
}
