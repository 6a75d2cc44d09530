package dev.chandler.aws.topic;

import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.Aws;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.CommonPermissions;
import dev.chandler.aws.Connection;
import dev.chandler.aws.Permission;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.KeyPolicy;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** An Identity's access to a topic. Messages are received through a Queue that subscribes. */
record TopicAccess(TopicOutputs topic, IdentitySpec.Level level, boolean isInAnotherAccount)
    implements Access {
  static final List<BoundaryShare> BOUNDARY =
      List.of(
          new BoundaryShare(
              BoundaryShare.Purpose.DATA,
              Permission.of(
                  "sns",
                  "GetTopicAttributes ListSubscriptionsByTopic Publish",
                  CommonPermissions.IN_ANY_ACCOUNT + "{name}")),
          BoundaryShare.keysThrough("sns"));

  List<Statement> statements() {
    var actions =
        "GetTopicAttributes"
            + (level.reads() ? " ListSubscriptionsByTopic" : "")
            + (level.writes() ? " Publish" : "");
    var ofTopic = Statement.allow(Statement.actions("sns", actions), List.of(topic.arn()));
    return level.writes() && !topic.kmsKeyArns().isEmpty()
        ? List.of(
            ofTopic,
            Statement.allow(List.of("kms:Decrypt", "kms:GenerateDataKey"), topic.kmsKeyArns())
                .and(
                    "StringEquals",
                    "kms:ViaService",
                    List.of(Statement.viaService("sns", topic.region()))))
        : List.of(ofTopic);
  }

  @Override
  public String describe() {
    return "topic " + topic.name();
  }

  @Override
  public Optional<Failure> refusal() {
    return Optional.of(KeyPolicy.managed("spec.access: " + describe()))
        .filter(_ -> isInAnotherAccount && level.writes() && topic.hasManagedKey())
        .map(it -> Failure.permanent(Reason.LinkRefused, it.refusal(), it.fix()));
  }

  @Override
  public void prove(Aws aws, Connection connection, AwsCredentialsProvider role) {
    aws.sns(connection.in(topic.region()))
        .getTopicAttributes(
            request ->
                request
                    .topicArn(topic.arn())
                    .overrideConfiguration(it -> it.credentialsProvider(role)));
  }
}
