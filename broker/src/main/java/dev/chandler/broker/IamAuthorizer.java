package dev.chandler.broker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.jspecify.annotations.Nullable;

/** Authorizes IAM clients by their IAM policies alone, and all other clients by Kafka's ACLs. */
public final class IamAuthorizer extends StandardAuthorizer {
  static final String PRINCIPAL_TYPE = "Iam";

  private @Nullable GatewayAuthClient doorman;

  @Override
  public void configure(Map<String, ?> config) {
    super.configure(config);
    doorman = GatewayAuthClient.in(config);
  }

  @Override
  public List<AuthorizationResult> authorize(
      AuthorizableRequestContext context, List<Action> actions) {
    if (!isIam(context)) {
      return super.authorize(context, actions);
    }
    return actions.stream()
        .map(
            it ->
                allows(context.principal().getName(), it)
                    ? AuthorizationResult.ALLOWED
                    : AuthorizationResult.DENIED)
        .toList();
  }

  /**
   * Denies IAM clients the fallback check that Kafka makes for an idempotent producer. As on MSK,
   * they need the WriteDataIdempotently permission.
   */
  @Override
  public AuthorizationResult authorizeByResourceType(
      AuthorizableRequestContext context, AclOperation operation, ResourceType type) {
    return isIam(context)
        ? AuthorizationResult.DENIED
        : super.authorizeByResourceType(context, operation, type);
  }

  private static boolean isIam(AuthorizableRequestContext context) {
    return context.principal().getPrincipalType().equals(PRINCIPAL_TYPE);
  }

  private boolean allows(String caller, Action action) {
    var resource = action.resourcePattern();
    var permission = permission(resource.resourceType(), action.operation());
    var type = resource.resourceType().name().toLowerCase(Locale.ROOT).replace('_', '-');
    try {
      return permission != null
          && requireNonNull(doorman)
              .ask("permission", String.join(" ", caller, permission, type, resource.name()))
              .isPresent();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the IAM action for a Kafka operation, or null if no policy can allow the operation. */
  private static @Nullable String permission(ResourceType type, AclOperation operation) {
    return switch (type + " " + operation) {
      case "CLUSTER DESCRIBE" -> "DescribeCluster";
      case "CLUSTER ALTER" -> "AlterCluster";
      case "CLUSTER DESCRIBE_CONFIGS" -> "DescribeClusterDynamicConfiguration";
      case "CLUSTER ALTER_CONFIGS" -> "AlterClusterDynamicConfiguration";
      case "CLUSTER IDEMPOTENT_WRITE" -> "WriteDataIdempotently";
      case "TOPIC CREATE" -> "CreateTopic";
      case "TOPIC DESCRIBE" -> "DescribeTopic";
      case "TOPIC ALTER" -> "AlterTopic";
      case "TOPIC DELETE" -> "DeleteTopic";
      case "TOPIC DESCRIBE_CONFIGS" -> "DescribeTopicDynamicConfiguration";
      case "TOPIC ALTER_CONFIGS" -> "AlterTopicDynamicConfiguration";
      case "TOPIC READ" -> "ReadData";
      case "TOPIC WRITE" -> "WriteData";
      case "GROUP DESCRIBE" -> "DescribeGroup";
      case "GROUP READ" -> "AlterGroup";
      case "GROUP DELETE" -> "DeleteGroup";
      case "TRANSACTIONAL_ID DESCRIBE" -> "DescribeTransactionalId";
      case "TRANSACTIONAL_ID WRITE" -> "AlterTransactionalId";
      default -> null;
    };
  }
}
