package dev.chandler.aws;

import com.google.common.collect.Streams;
import dev.chandler.core.Impact;
import dev.chandler.core.Review;
import dev.chandler.tofu.PlannedResource;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Says what the change of one resource does to access and to service. Where it cannot tell, as with
 * another provider's resource, it goes by the type's name, and rather marks too much.
 *
 * @param accountId the AWS account that the resource is in
 */
record ResourceReview(PlannedResource resource, String accountId) {
  /** The types that exist to give someone access. */
  private static final Pattern GRANTS =
      Pattern.compile(
          ".*_(permissions?|grant|member|membership|binding|acl|assignment|authorization)"
              + "|aws_(iam_(access_key|user_login_profile|(openid_connect|saml)_provider)|eks_access_.*"
              + "|.*(identity|secret|role)_association|ram_.*_association|sns_topic_subscription"
              + "|(elasticache|memorydb)_user|lambda_function_url)"
              + "|(?!aws_).*_(policy|role|user|grants|privileges)(_.*)?");

  /** The types that may both let traffic in and keep it out. */
  private static final Pattern FILTERS = Pattern.compile(".*(network_acl|web_acl|firewall).*");

  /** The types that serve no client themselves. */
  private static final Pattern IDLE =
      Pattern.compile(
          "(null|random|time|terraform|tls|local)_.*"
              + "|aws_(s3_bucket_(?!notification|replication|website).*|iam_policy|security_group"
              + "|.*_(parameter|subnet|option)_group|msk_configuration|.*_version|ecs_task_definition"
              + "|api_gateway_deployment|cloudwatch_(metric_alarm|dashboard)|.*_tag)");

  Review review() {
    if (resource.isDeleted() && resource.action().losesData()) {
      return Review.NONE;
    }
    var holder = new Holder(resource);
    var isNew = holder.isNew();
    var details =
        Streams.concat(
            new PolicyArguments(resource, it -> isNew && onlyDelegates(it)).details(),
            ManagedPolicies.details(resource),
            TlsRequirement.details(resource),
            new GroupRules(resource, isNew).details(),
            new SettingImpacts(resource).details());
    var review = new Review(ofTheWhole(holder), details.toList());
    if (is(FILTERS)) {
      return review;
    }
    return isNew
        ? review.without(Impact.TAKES_ACCESS_AWAY)
        : holder.isDeleted() ? review.without(Impact.WIDENS_ACCESS) : review;
  }

  /** A resource's policy that allows its own account leaves it to IAM to say who has access. */
  private boolean onlyDelegates(StatementClauses statement) {
    var principals = statement.values("to");
    return !resource.type().equals("aws_iam_role")
        && !principals.isEmpty()
        && principals.stream()
            .allMatch(it -> it.equals(accountId) || it.endsWith("::" + accountId + ":root"));
  }

  private Set<Impact> ofTheWhole(Holder holder) {
    if (holder.changes()) {
      return Impact.EITHER_WAY;
    }
    if (is(FILTERS)) {
      return changesOnlyLabels() ? Set.of() : Impact.EITHER_WAY;
    }
    if (is(GRANTS)) {
      var isPrivate = resource.after().path("acl").asText().equals("private");
      return changesOnlyLabels()
          ? Set.of()
          : Impact.onAccess(!resource.isDeleted() && !isPrivate, !resource.isCreated());
    }
    if (resource.isDeleted() && resource.type().matches("aws_iam_(role|user|group)")) {
      return Set.of(Impact.TAKES_ACCESS_AWAY);
    }
    var action = resource.action();
    return action.destroys() && !action.losesData() && !holder.isOther() && !is(IDLE)
        ? Set.of(Impact.INTERRUPTS_SERVICE)
        : Set.of();
  }

  private boolean changesOnlyLabels() {
    return !resource.isCreated()
        && !resource.action().destroys()
        && resource.unknown().isEmpty()
        && resource.action().differences().stream()
            .allMatch(it -> it.field().matches("(?s)(tags|labels|description|comment)\\b.*"));
  }

  private boolean is(Pattern types) {
    return types.matcher(resource.type()).matches();
  }
}
