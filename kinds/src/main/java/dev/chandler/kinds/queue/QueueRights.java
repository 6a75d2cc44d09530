package dev.chandler.kinds.queue;

import static dev.chandler.kinds.aws.CommonRights.HERE;

import dev.chandler.api.AccountSpec;
import dev.chandler.kinds.aws.Need;
import dev.chandler.kinds.aws.Right;
import java.util.List;
import java.util.Set;

/** The rights to manage queues in SQS. */
record QueueRights() implements Need {
  @Override
  public String policy() {
    return "queues";
  }

  @Override
  public Set<String> destructive() {
    return Set.of("sqs:DeleteQueue");
  }

  @Override
  public List<Right> rights(AccountSpec spec) {
    return List.of(
        Right.of(
            "sqs",
            """
                CreateQueue DeleteQueue GetQueueAttributes GetQueueUrl ListQueueTags SetQueueAttributes
                TagQueue UntagQueue
                """,
            HERE + "{name}"));
  }
}
