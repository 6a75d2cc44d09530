package dev.chandler.aws;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.chandler.core.Json;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.StackStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.arns.Arn;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.s3.model.Tagging;

/**
 * Takes Chandler's tags off an object's resources, and changes nothing else. It calls each service
 * itself, since a run of OpenTofu would also repair any drift.
 */
record OwnerTags(Aws aws, CloudAccount account, StepContext context) {
  private static final List<String> KEYS =
      List.of(Tags.CLUSTER, Tags.ADOPTED, PasswordTag.KEY, Tags.OWNER);

  /** How to read and remove one resource's tags. */
  private record Service(Supplier<Map<String, String>> read, Consumer<List<String>> remove) {}

  /** Returns the resources whose service this does not know, and which so keep their tags. */
  List<String> remove() {
    var left = new ArrayList<String>();
    var owned = new ArrayList<Runnable>();
    for (var attributes : tagged()) {
      var arn = attributes.path("arn").asText("");
      var service = Arn.tryFromString(arn).flatMap(it -> serviceOf(it, attributes)).orElse(null);
      if (service == null) {
        left.add(arn.isEmpty() ? attributes.path("id").asText() : arn);
        continue;
      }
      var tags =
          AwsErrors.unlessAbsent(
                  "reading the tags of " + arn, () -> Optional.of(service.read().get()))
              .orElse(Map.of());
      if (context.ledger().lineage().isOwner(tags.get(Tags.OWNER))) {
        AwsRules.checkNotTakenOver(arn, Optional.ofNullable(tags.get(Tags.CLUSTER)), context);
        var keys = KEYS.stream().filter(tags::containsKey).toList();
        owned.add(() -> AwsErrors.write("untagging " + arn, () -> service.remove().accept(keys)));
      }
    }
    owned.forEach(Runnable::run);
    return left;
  }

  /** The attributes of each resource in the Ledger's states that has an owner tag there. */
  private List<JsonNode> tagged() {
    return context.ledger().entry().storedAnywhere(StackStep.STATE).stream()
        .flatMap(it -> Json.read(it).path("resources").valueStream())
        .filter(it -> it.path("mode").asText().equals("managed"))
        .flatMap(it -> it.path("instances").valueStream())
        .map(it -> it.path("attributes"))
        .filter(it -> Tags.in(it, Tags.OWNER).isPresent())
        .toList();
  }

  private Optional<Service> serviceOf(Arn parsed, JsonNode attributes) {
    var arn = parsed.toString();
    var id = attributes.path("id").asText();
    var at = account.connection().in(attributes.path("region").asText(account.region()));
    var type = parsed.resource().resourceType().orElse("");
    return Optional.ofNullable(
        switch (parsed.service()) {
          case "s3" -> type.isEmpty() ? bucket(at, attributes.path("bucket").asText()) : null;
          case "iam" -> type.equals("role") ? role(at, attributes.path("name").asText()) : null;
          case "sqs" ->
              new Service(
                  () -> aws.sqs(at).listQueueTags(it -> it.queueUrl(id)).tags(),
                  keys -> aws.sqs(at).untagQueue(it -> it.queueUrl(id).tagKeys(keys)));
          case "sns" ->
              new Service(
                  () ->
                      map(
                          aws.sns(at).listTagsForResource(it -> it.resourceArn(arn)).tags(),
                          it -> it.key(),
                          it -> it.value()),
                  keys -> aws.sns(at).untagResource(it -> it.resourceArn(arn).tagKeys(keys)));
          case "rds" ->
              new Service(
                  () ->
                      map(
                          aws.rds(at).listTagsForResource(it -> it.resourceName(arn)).tagList(),
                          it -> it.key(),
                          it -> it.value()),
                  keys ->
                      aws.rds(at).removeTagsFromResource(it -> it.resourceName(arn).tagKeys(keys)));
          case "elasticache" ->
              new Service(
                  () ->
                      map(
                          aws.elastiCache(at)
                              .listTagsForResource(it -> it.resourceName(arn))
                              .tagList(),
                          it -> it.key(),
                          it -> it.value()),
                  keys ->
                      aws.elastiCache(at)
                          .removeTagsFromResource(it -> it.resourceName(arn).tagKeys(keys)));
          case "ec2" -> type.equals("security-group") ? securityGroup(at, id) : null;
          case "secretsmanager" ->
              new Service(
                  () ->
                      map(
                          aws.secrets(at).describeSecret(it -> it.secretId(arn)).tags(),
                          it -> it.key(),
                          it -> it.value()),
                  keys -> aws.secrets(at).untagResource(it -> it.secretId(arn).tagKeys(keys)));
          case "kms" ->
              new Service(
                  () ->
                      map(
                          aws.kms(at).listResourceTags(it -> it.keyId(arn)).tags(),
                          it -> it.tagKey(),
                          it -> it.tagValue()),
                  keys -> aws.kms(at).untagResource(it -> it.keyId(arn).tagKeys(keys)));
          case "logs" ->
              new Service(
                  () -> aws.logs(at).listTagsForResource(it -> it.resourceArn(arn)).tags(),
                  keys -> aws.logs(at).untagResource(it -> it.resourceArn(arn).tagKeys(keys)));
          case "dynamodb" ->
              new Service(
                  () ->
                      map(
                          aws.dynamoDb(at).listTagsOfResource(it -> it.resourceArn(arn)).tags(),
                          it -> it.key(),
                          it -> it.value()),
                  keys -> aws.dynamoDb(at).untagResource(it -> it.resourceArn(arn).tagKeys(keys)));
          case "ecr" ->
              new Service(
                  () ->
                      map(
                          aws.ecr(at).listTagsForResource(it -> it.resourceArn(arn)).tags(),
                          it -> it.key(),
                          it -> it.value()),
                  keys -> aws.ecr(at).untagResource(it -> it.resourceArn(arn).tagKeys(keys)));
          case "kafka" ->
              new Service(
                  () -> aws.msk(at).tags(arn),
                  keys -> keys.forEach(it -> aws.msk(at).untag(arn, it)));
          default -> null;
        });
  }

  /** S3's own API can only replace all of a bucket's tags. */
  private Service bucket(Connection at, String name) {
    var s3 = aws.s3(at);
    Supplier<Map<String, String>> read =
        () ->
            map(
                s3.getBucketTagging(it -> it.bucket(name)).tagSet(),
                it -> it.key(),
                it -> it.value());
    return new Service(
        read,
        keys -> {
          var rest =
              s3.getBucketTagging(it -> it.bucket(name)).tagSet().stream()
                  .filter(it -> !keys.contains(it.key()))
                  .toList();
          if (rest.isEmpty()) {
            s3.deleteBucketTagging(it -> it.bucket(name));
          } else {
            s3.putBucketTagging(
                it -> it.bucket(name).tagging(Tagging.builder().tagSet(rest).build()));
          }
        });
  }

  private Service role(Connection at, String name) {
    return new Service(
        () ->
            map(
                aws.iam(at).getRole(it -> it.roleName(name)).role().tags(),
                it -> it.key(),
                it -> it.value()),
        keys -> aws.iam(at).untagRole(it -> it.roleName(name).tagKeys(keys)));
  }

  private Service securityGroup(Connection at, String id) {
    return new Service(
        () ->
            map(
                aws.ec2(at).describeSecurityGroups(it -> it.groupIds(id)).securityGroups().stream()
                    .flatMap(it -> it.tags().stream())
                    .toList(),
                it -> it.key(),
                it -> it.value()),
        keys ->
            aws.ec2(at)
                .deleteTags(
                    it ->
                        it.resources(id)
                            .tags(Lists.transform(keys, key -> Tag.builder().key(key).build()))));
  }

  private static <T> Map<String, String> map(
      List<T> tags, Function<T, String> key, Function<T, String> value) {
    return tags.stream().collect(toMap(key, it -> Strings.nullToEmpty(value.apply(it))));
  }
}
