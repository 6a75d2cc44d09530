package dev.chandler.aws;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Review;
import dev.chandler.tofu.PlannedResource;
import dev.chandler.tofu.ResourceChange;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceReviewTest {
  private static final String ACCOUNT = "111122223333";

  /** ALLOW, DENY and OWN stand for the texts of policies. */
  private static JsonNode attributes(String flow) {
    return Json.read(
        PolicyDiffTest.json(flow)
            .replace("\"ALLOW\"", text("{Effect: Allow, Action: a:B, Principal: *}"))
            .replace("\"DENY\"", text("{Effect: Deny, Action: a:B, Principal: *}"))
            .replace(
                "\"OWN\"",
                text(
                    "{Effect: Allow, Action: a:B, Principal: {AWS: arn:aws:iam::"
                        + ACCOUNT
                        + ":root}}")));
  }

  private static String text(String statement) {
    return Json.write(PolicyDiffTest.policy(statement).document());
  }

  private static ResourceChange change(String type, String before, String after) {
    return new ResourceChange(type + ".this", type, attributes(before), attributes(after));
  }

  private static Review review(
      Action.Verb verb, ResourceChange change, Set<String> unknown, List<ResourceChange> plan) {
    var differences = List.of(new Action.Difference("any", "1", "2", false));
    var action = new Action(verb, change.address(), false, differences);
    return new ResourceReview(new PlannedResource(change, action, unknown, plan), ACCOUNT).review();
  }

  private static String marks(Review review) {
    return review.impacts().stream()
        .map(it -> it.mark().replaceFirst(" .*", ""))
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE  | aws_db_instance | {instance_class: a} | {instance_class: b} | '' | interrupts
          UPDATE  | aws_db_instance | {engine_version: a} | {}                  | engine_version | interrupts
          UPDATE  | aws_db_instance | {allocated_storage: 1, port: 1} | {allocated_storage: 2, port: 1} | '' | ''
          CREATE  | aws_db_instance | null | {instance_class: b, publicly_accessible: false, vpc_security_group_ids: [a]} | '' | ''
          CREATE  | aws_db_instance | null | {publicly_accessible: true} | '' | widens
          UPDATE  | aws_db_instance | {vpc_security_group_ids: [a, b]} | {vpc_security_group_ids: [b]} | '' | takes
          UPDATE  | aws_db_instance | {backup_retention_period: 0} | {backup_retention_period: 7} | '' | interrupts
          UPDATE  | aws_db_instance | {backup_retention_period: 7} | {backup_retention_period: 0} | '' | interrupts
          UPDATE  | aws_db_instance | {backup_retention_period: 7} | {backup_retention_period: 9} | '' | ''
          UPDATE  | aws_db_instance | {tags: {}} | {tags: {chandler.dev/tls: required}} | '' | takes
          UPDATE  | aws_db_instance | {tags: {chandler.dev/tls: required}} | {tags: {}} | '' | widens
          CREATE  | aws_db_instance | null | {tags: {chandler.dev/tls: required}} | '' | ''
          UPDATE  | aws_db_parameter_group | {family: postgres14, parameter: []} | {family: postgres14, parameter: [{name: rds.force_ssl, value: 1}]} | '' | takes
          UPDATE  | aws_db_parameter_group | {family: postgres17, parameter: []} | {family: postgres17, parameter: [{name: rds.force_ssl, value: 1}]} | '' | ''
          UPDATE  | aws_db_parameter_group | {family: postgres17, parameter: []} | {family: postgres17, parameter: [{name: rds.force_ssl, value: 0}]} | '' | widens
          CREATE  | aws_db_parameter_group | null | {family: postgres17, parameter: [{name: rds.force_ssl, value: 0}]} | '' | widens
          CREATE  | aws_db_parameter_group | null | {family: mysql8.0, parameter: [{name: require_secure_transport, value: 1}]} | '' | ''
          UPDATE  | aws_rds_cluster_parameter_group | {parameter: [{name: require_secure_transport, value: ON}]} | {parameter: []} | '' | widens
          UPDATE  | aws_elasticache_replication_group | {transit_encryption_mode: required} | {transit_encryption_mode: preferred} | '' | widens interrupts
          UPDATE  | aws_elasticache_replication_group | {node_type: a} | {node_type: b} | '' | interrupts
          UPDATE  | aws_msk_cluster | {client_authentication: [{unauthenticated: false}]} | {client_authentication: [{unauthenticated: true}]} | '' | widens interrupts
          UPDATE  | aws_s3_bucket_public_access_block | {block_public_policy: true} | {block_public_policy: false} | '' | widens
          DELETE  | aws_s3_bucket_public_access_block | {block_public_policy: true} | null | '' | widens
          DELETE  | aws_s3_bucket_policy | {bucket: b, policy: DENY} | null | '' | widens
          CREATE  | aws_s3_bucket_policy | null | {bucket: b, policy: DENY} | '' | takes
          UPDATE  | aws_s3_bucket_policy | {bucket: b, policy: DENY} | {bucket: b} | policy | takes widens
          REPLACE | aws_iam_role_policy  | {role: a, policy: ALLOW} | {role: b, policy: ALLOW} | '' | takes widens
          UPDATE  | aws_kms_key     | {policy: OWN} | {policy: ALLOW} | '' | widens
          CREATE  | aws_kms_key     | null | {policy: OWN} | '' | ''
          CREATE  | aws_iam_role    | null | {assume_role_policy: OWN} | '' | widens
          DELETE  | aws_iam_role    | {name: a} | null | '' | takes
          UPDATE  | aws_iam_role    | {permissions_boundary: a} | {permissions_boundary: null} | '' | widens
          UPDATE  | aws_iam_role    | {inline_policy: [{policy: ALLOW}, {policy: DENY}]} | {inline_policy: [{policy: ALLOW}]} | '' | widens
          UPDATE  | aws_iam_role    | {assume_role_policy: OWN, tags: {}} | {assume_role_policy: OWN, tags: {a: b}} | '' | ''
          CREATE  | aws_iam_role_policy_attachment | null | {policy_arn: arn:aws:iam::aws:policy/ReadOnlyAccess} | '' | widens
          DELETE  | aws_iam_role_policy_attachment | {policy_arn: arn:aws:iam::aws:policy/AWSDenyAll} | null | '' | widens
          DELETE  | aws_iam_role_policy_attachment | {policy_arn: arn:aws:iam::1:policy/own} | null | '' | takes widens
          UPDATE  | aws_security_group | {ingress: [{protocol: tcp, from_port: 1, to_port: 1, cidr_blocks: [10.1.0.0/16]}]} | {ingress: [{protocol: tcp, from_port: 1, to_port: 1, cidr_blocks: [10.0.0.0/8]}]} | '' | widens
          UPDATE  | aws_security_group | {ingress: [{protocol: -1, cidr_blocks: [0.0.0.0/0]}]} | {ingress: [{protocol: tcp, from_port: 1, to_port: 1, cidr_blocks: [10.0.0.0/8]}]} | '' | takes
          UPDATE  | aws_security_group | {ingress: [{protocol: tcp, security_groups: [a]}]} | {ingress: [{protocol: tcp, security_groups: [a, null]}]} | ingress.security_groups | widens
          CREATE  | aws_security_group | null | {ingress: [{protocol: tcp, security_groups: [a]}]} | '' | ''
          CREATE  | aws_security_group | null | {ingress: [{protocol: tcp, cidr_blocks: [0.0.0.0/0]}]} | '' | widens
          CREATE  | aws_vpc_security_group_ingress_rule | null | {ip_protocol: tcp, security_group_id: a} | referenced_security_group_id | widens
          DELETE  | aws_security_group_rule | {type: egress, protocol: tcp, self: true} | null | '' | takes
          CREATE  | aws_lambda_permission | null | {principal: a} | '' | widens
          DELETE  | aws_eks_pod_identity_association | {role_arn: a} | null | '' | takes
          UPDATE  | vault_policy    | {policy: a} | {policy: b} | '' | takes widens
          REPLACE | aws_lb          | {name: a} | {name: b} | '' | interrupts
          DELETE  | aws_lambda_function | {name: a} | null | '' | interrupts
          REPLACE | random_id       | {length: 1} | {length: 2} | '' | ''
          REPLACE | aws_sqs_queue   | {name: a, policy: DENY} | {name: b} | '' | interrupts
          CREATE  | aws_ecr_lifecycle_policy | null | {repository: a} | policy | ''
          """)
  void marksEachKindOfChange(
      Action.Verb verb, String type, String before, String after, String unknown, String marks) {
    var change = change(type, before, after);

    assertThat(
            marks(
                review(
                    verb, change, unknown.isEmpty() ? Set.of() : Set.of(unknown), List.of(change))))
        .isEqualTo(marks);
  }

  @ParameterizedTest
  @CsvSource({
    "2008-10-17, 2012-10-17, home/${aws:username}, true, takes widens",
    "2012-10-17, '', home/${aws:username}, true, takes widens",
    "2008-10-17, 2012-10-17, home/a, true, ''",
    "'', 2008-10-17, home/${aws:username}, false, ''"
  })
  void aPolicysVersionDecidesWhetherItsVariablesAreFilledIn(
      String before, String after, String resource, boolean isShown, String marks) {
    var type = "aws_iam_policy";
    var change =
        new ResourceChange(type + ".this", type, policy(before, resource), policy(after, resource));

    var review = review(Action.Verb.UPDATE, change, Set.of(), List.of(change));

    assertThat(marks(review)).isEqualTo(marks);
    assertThat(review.details().getFirst().lines().getFirst().text())
        .startsWith(isShown ? "Version: " : "the same statements");
  }

  private static JsonNode policy(String version, String resource) {
    var statement = Map.of("Effect", "Allow", "Action", "a:B", "Resource", resource);
    var document =
        version.isEmpty()
            ? Map.<String, Object>of("Statement", statement)
            : Map.<String, Object>of("Statement", statement, "Version", version);
    return Json.convert(Map.of("policy", Json.write(document)), JsonNode.class);
  }

  @Test
  void aDenyThatComesOrGoesWithItsBucketIsNotMarked() {
    var created = change("aws_s3_bucket_policy", "null", "{policy: DENY}");
    var deleted = change("aws_s3_bucket_policy", "{bucket: b, policy: DENY}", "null");

    assertThat(
            review(
                    Action.Verb.CREATE,
                    created,
                    Set.of("bucket"),
                    List.of(change("aws_s3_bucket", "null", "{bucket: b}")))
                .impacts())
        .isEmpty();
    assertThat(
            review(
                    Action.Verb.DELETE,
                    deleted,
                    Set.of(),
                    List.of(change("aws_s3_bucket", "{bucket: b}", "null")))
                .impacts())
        .isEmpty();
    assertThat(
            review(
                    Action.Verb.DELETE,
                    deleted,
                    Set.of(),
                    List.of(change("aws_s3_bucket", "{bucket: other}", "null")))
                .impacts())
        .containsExactly(Impact.WIDENS_ACCESS);
  }
}
