package dev.chandler.aws.queue;

import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.Aws;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.CommonPermissions;
import dev.chandler.aws.Connection;
import dev.chandler.aws.Permission;
import dev.chandler.aws.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** An Identity's access to a queue. */
record QueueAccess(QueueOutputs queue, IdentitySpec.Level level) implements Access {
  static final List<BoundaryShare> BOUNDARY =
      List.of(
          new BoundaryShare(
              BoundaryShare.Purpose.DATA,
              Permission.of(
                  "sqs",
                  "ChangeMessageVisibility DeleteMessage GetQueueAttributes GetQueueUrl ReceiveMessage SendMessage",
                  CommonPermissions.IN_ANY_ACCOUNT + "{name}")),
          BoundaryShare.keysThrough("sqs"));

  /**
   * A reader may also empty the queue's own dead-letter queue. Sending to an encrypted queue needs
   * GenerateDataKey as well as Decrypt.
   */
  List<Statement> statements() {
    var statements = new ArrayList<Statement>();
    var readable =
        Stream.concat(Stream.of(queue.arn()), Stream.ofNullable(queue.deadLetterArn())).toList();
    if (level.reads()) {
      statements.add(
          Statement.allow(
              Statement.actions(
                  "sqs",
                  "GetQueueAttributes GetQueueUrl ReceiveMessage DeleteMessage ChangeMessageVisibility"),
              readable));
    }
    if (level.writes()) {
      statements.add(
          Statement.allow(
              Statement.actions("sqs", "GetQueueAttributes GetQueueUrl SendMessage"),
              List.of(queue.arn())));
    }
    if (!queue.kmsKeyArns().isEmpty()) {
      statements.add(
          Statement.allow(
                  level.writes()
                      ? List.of("kms:Decrypt", "kms:GenerateDataKey")
                      : List.of("kms:Decrypt"),
                  queue.kmsKeyArns())
              .when(
                  Map.of(
                      "StringEquals",
                      Map.of("kms:ViaService", Statement.viaService("sqs", queue.region())))));
    }
    return statements;
  }

  @Override
  public String describe() {
    return "queue " + queue.name();
  }

  @Override
  public void prove(Aws aws, Connection connection, AwsCredentialsProvider role) {
    aws.sqs(connection.in(queue.region()))
        .getQueueAttributes(
            request ->
                request
                    .queueUrl(queue.url())
                    .attributeNamesWithStrings("QueueArn")
                    .overrideConfiguration(it -> it.credentialsProvider(role)));
  }
}
