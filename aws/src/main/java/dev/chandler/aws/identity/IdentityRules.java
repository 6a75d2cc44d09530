package dev.chandler.aws.identity;

import dev.chandler.api.Api;
import dev.chandler.api.Delivery;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.KafkaUserSpec;
import dev.chandler.aws.Principal;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.PolicyRules;
import dev.chandler.aws.links.Service;
import dev.chandler.core.Problem;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Finds the problems of an Identity's spec that need no other object to be seen. */
final class IdentityRules {
  private static final String POLICY_ARN = "arn:aws[a-z-]*:iam::(\\d{12}|aws):policy/[\\w+=,.@/-]+";

  /**
   * A statement's resource. It may not contain $, since a policy variable could expand to more than
   * the Account allows.
   */
  private static final String RESOURCE = "\\*|arn:[ -~&&[^$]]+";

  private IdentityRules() {}

  private static void checkTrust(SpecRules rules, String field, IdentitySpec.Trust trust) {
    var type =
        Principal.parse(trust.principal()).map(Principal::type).orElse(Principal.Type.EVERYONE);
    var namesSubject =
        trust.conditions().stream()
            .filter(it -> it.key().endsWith(":sub") && it.test().matches("String(Equals|Like)"))
            .anyMatch(
                it -> it.values().stream().noneMatch(value -> value.matches("(\\w+:)?[*?].*")));
    rules
        .refuseIf(
            type == Principal.Type.EVERYONE,
            field + ".principal",
            "is not an account's id, an organization's id, a service such as lambda.amazonaws.com, or the ARN of a role, a user or an identity provider")
        .refuseIf(
            type == Principal.Type.OIDC_PROVIDER && !namesSubject,
            field + ".conditions",
            "needs a StringEquals or StringLike on the provider's sub that names someone, or anyone with a token from that provider could assume the role")
        .checkConditions(field, trust.conditions());
  }

  static List<Problem> problems(IdentitySpec spec, SpecRules rules) {
    for (int i = 0; i < spec.access().size(); i++) {
      var access = spec.access().get(i);
      var field = Problem.item("spec.access", i);
      rules
          .refuseIf(
              access.targets().size() != 1,
              field,
              "needs exactly one of bucket, queue, topic, database, kafkaCluster and resource")
          .refuseIf(
              access.database() != null && !access.level().reads(),
              field + ".level",
              "must be Read or ReadWrite for a database")
          .refuseIf(
              access.database() != null
                  && spec.access().subList(0, i).stream()
                      .anyMatch(it -> Objects.equals(it.database(), access.database())),
              field + ".database",
              "is listed twice")
          .refuseIf(
              access.prefix() != null && access.kafkaCluster() == null && access.bucket() == null,
              field + ".prefix",
              "is only for a bucket or a kafkaCluster. Other access covers the whole object, so remove the prefix")
          .refuseIf(
              access.kafkaCluster() != null
                  && access.prefix() != null
                  && !access.prefix().matches(KafkaUserSpec.PREFIX),
              field + ".prefix",
              "for a kafkaCluster, has up to 249 letters, digits and ._-");
      if (access.bucket() != null) {
        PolicyRules.checkPrefix(rules, field + ".prefix", access.prefix(), Service.S3);
      }
    }
    rules.requireEach(
        "spec.policies",
        spec.policies(),
        it -> it.matches(POLICY_ARN),
        "is not a policy's ARN, such as arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess");
    for (int i = 0; i < spec.statements().size(); i++) {
      var statement = spec.statements().get(i);
      var field = Problem.item("spec.statements", i);
      rules.requireEach(
          field + ".actions",
          statement.actions(),
          it -> it.matches(Statement.ACTION),
          "is not an action, such as s3:GetObject");
      rules.requireEach(
          field + ".resources",
          statement.resources(),
          it -> it.matches(RESOURCE),
          "must be * or an ARN, with no policy variable");
      rules.checkConditions(field, statement.conditions());
    }
    SpecRules.each("spec.trust", spec.trust(), (field, it) -> checkTrust(rules, field, it));
    rules
        .refuseIf(
            spec.serviceAccount() != null && !spec.serviceAccounts().isEmpty(),
            "spec.serviceAccounts",
            "cannot go with spec.serviceAccount; put that one in this list")
        .requireEach(
            "spec.serviceAccounts",
            spec.serviceAccounts(),
            it -> it.length() <= 253 && it.matches(Api.OBJECT_NAME),
            "is not a service account's name");
    var shapesRole =
        Map.of(
            "access",
            !spec.access().isEmpty(),
            "policies",
            !spec.policies().isEmpty(),
            "statements",
            !spec.statements().isEmpty(),
            "trust",
            !spec.trust().isEmpty(),
            "overrides",
            spec.overrides() != null,
            "adopt",
            spec.adopts());
    new TreeMap<>(shapesRole)
        .forEach(
            (field, set) ->
                rules.refuseIf(
                    set && spec.roleArn() != null,
                    "spec." + field,
                    "cannot go with spec.roleArn, whose role Chandler does not change"));
    return rules
        .refuseIf(
            spec.sessionSeconds() != null
                && spec.delivery() != null
                && spec.delivery() != Delivery.Secret,
            "spec.sessionSeconds",
            "is for the delivery Secret; otherwise the pod's SDK asks for its own sessions")
        .problems();
  }
}
