package dev.chandler.kinds.kafka;

import static dev.chandler.kinds.aws.CommonRights.HERE;
import static dev.chandler.kinds.aws.CommonRights.OWNED;
import static dev.chandler.kinds.aws.CommonRights.describingKeys;
import static dev.chandler.kinds.aws.CommonRights.lendingKeys;
import static dev.chandler.kinds.aws.CommonRights.linkedRole;

import dev.chandler.api.AccountSpec;
import dev.chandler.kinds.aws.Need;
import dev.chandler.kinds.aws.Right;
import dev.chandler.kinds.aws.Statement;
import dev.chandler.kinds.aws.Tags;
import java.util.List;
import java.util.Set;

/** The rights to manage clusters in MSK, with their logs, keys and users' secrets. */
record KafkaRights() implements Need {
  @Override
  public String policy() {
    return "kafka";
  }

  @Override
  public boolean isInANetwork() {
    return true;
  }

  @Override
  public Set<String> destructive() {
    return Set.of("kafka:DeleteCluster");
  }

  @Override
  public List<Right> rights(AccountSpec spec) {
    var keys = HERE + "key/{any}";
    return List.of(
        Right.of(
            "kafka",
            """
                CreateConfiguration DescribeClusterOperation GetBootstrapBrokers ListClusters
                ListConfigurations
                """,
            "*"),
        Right.of(
                "kafka",
                """
                BatchAssociateScramSecret BatchDisassociateScramSecret CreateCluster DeleteCluster
                DescribeCluster DescribeClusterV2 ListNodes ListScramSecrets
                ListTagsForResource TagResource UntagResource UpdateBrokerCount UpdateBrokerStorage
                UpdateBrokerType UpdateClusterConfiguration UpdateClusterKafkaVersion UpdateMonitoring
                UpdateSecurity UpdateStorage
                """,
                HERE + "cluster/{lettered}/{any}")
            .alsoOn("kafka", HERE + "configuration/{lettered}/*"),
        Right.of(
            "kafka",
            """
                DeleteConfiguration DescribeConfiguration DescribeConfigurationRevision
                UpdateConfiguration
                """,
            HERE + "configuration/{lettered}/{any}"),
        Right.of(
            "logs",
            """
                CreateLogGroup DeleteLogGroup DeleteRetentionPolicy ListTagsForResource
                PutRetentionPolicy TagResource UntagResource
                """,
            HERE + "log-group:{lettered}"),
        // MSK sets up the delivery of its logs with the caller's rights.
        Right.of(
            "logs",
            """
                CreateLogDelivery DeleteLogDelivery DescribeLogGroups DescribeResourcePolicies
                GetLogDelivery ListLogDeliveries PutResourcePolicy UpdateLogDelivery
                """,
            "*"),
        Right.of(
            "secretsmanager",
            """
                CreateSecret DeleteResourcePolicy DeleteSecret DescribeSecret GetResourcePolicy
                GetSecretValue ListSecretVersionIds PutResourcePolicy PutSecretValue TagResource
                UntagResource UpdateSecret UpdateSecretVersionStage
                """,
            HERE + "secret:AmazonMSK_{lettered}"),
        // A key has no name either.
        Right.of("kms", "CreateKey TagResource", "*")
            .when("StringLike", "aws:RequestTag/" + Tags.OWNER, "{any}"),
        Right.of(
                "kms",
                """
                    CreateGrant DeleteAlias EnableKey RetireGrant ScheduleKeyDeletion TagResource
                    UntagResource UpdateAlias UpdateKeyDescription
                    """,
                keys)
            .when("StringLike", OWNED, "{any}"),
        // These follow a key's creation at once, and its tags can take minutes to count.
        Right.of("kms", "CreateAlias EnableKeyRotation", keys),
        Right.of("kms", "Decrypt GenerateDataKey", keys)
            .when(
                "StringLike", "kms:ViaService", Statement.viaService("secretsmanager", "{region}")),
        Right.of("kms", "CreateAlias DeleteAlias UpdateAlias", HERE + "alias/{lettered}"),
        Right.of("kms", "GetKeyPolicy GetKeyRotationStatus ListAliases ListResourceTags", "*"),
        Right.of("tag", "GetResources", "*"),
        linkedRole("kafka.amazonaws.com", "AWSServiceRoleForKafka"),
        describingKeys(),
        lendingKeys());
  }
}
