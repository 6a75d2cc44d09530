package dev.chandler.sandbox.emulation;

import dev.chandler.sandbox.client.Cloud;
import dev.chandler.sandbox.cloud.Keys;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.model.ServerSideEncryptionRule;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.model.Message;

/**
 * A test's resources in one account, made by its administrator. Policies are given as statements,
 * with single quotes in place of double ones.
 */
record Tenant(Team team, String account) {
  static Tenant home(Team team) {
    return new Tenant(team, Keys.DEFAULT_ACCOUNT);
  }

  static Tenant partner(Team team) {
    return new Tenant(team, "555566667777");
  }

  static String policy(String... statements) {
    return ("{'Version':'2012-10-17','Statement':[" + String.join(",", statements) + "]}")
        .replace('\'', '"');
  }

  /** Returns a statement for a role's own policy. Spaces separate actions, and resources. */
  static String allow(String actions, String resources) {
    return "{'Effect':'Allow','Action':['%s'],'Resource':['%s']}"
        .formatted(actions.replace(" ", "','"), resources.replace(" ", "','"));
  }

  /** Returns a statement for a resource's policy. */
  static String grant(String principal, String actions, String resources) {
    return allow(actions, resources).replaceFirst("\\{", "{'Principal':" + principal + ",");
  }

  static String when(String statement, String operator, String key, String value) {
    return statement.substring(0, statement.length() - 1)
        + ",'Condition':{'%s':{'%s':'%s'}}}".formatted(operator, key, value);
  }

  static String deny(String statement) {
    return statement.replace("'Allow'", "'Deny'");
  }

  /** Returns a statement that allows a service something, for one source. */
  static String grantService(String service, String actions, String resource, String sourceArn) {
    var principal = "{'Service':'" + service + ".amazonaws.com'}";
    return when(grant(principal, actions, resource), "ArnEquals", "aws:SourceArn", sourceArn);
  }

  static SnsClient sns(Cloud cloud) {
    return SnsClient.builder()
        .endpointOverride(cloud.endpoint())
        .region(Region.US_EAST_1)
        .credentialsProvider(StaticCredentialsProvider.create(cloud.keys()))
        .build();
  }

  Cloud admin() {
    return team.emulator().cloud(account);
  }

  String root() {
    return "{'AWS':'arn:aws:iam::" + account + ":root'}";
  }

  String roleArn(String name) {
    return "arn:aws:iam::" + account + ":role/" + team.prefix() + name;
  }

  /**
   * Returns a statement that allows one of this account's roles, without naming it as principal.
   */
  String grantRole(String name, String actions, String resources) {
    return when(grant(root(), actions, resources), "ArnEquals", "aws:PrincipalArn", roleArn(name));
  }

  /** Makes a role that may do only this, and returns a session of it. */
  Cloud role(String name, String... statements) {
    admin().createRole(team.prefix() + name, "arn:aws:iam::" + account + ":user/admin");
    permit(name, statements.length == 0 ? new String[] {allow("sts:TagSession", "*")} : statements);
    return admin().assume(roleArn(name), 900);
  }

  void permit(String role, String... statements) {
    admin()
        .iam()
        .putRolePolicy(
            it ->
                it.roleName(team.prefix() + role)
                    .policyName("all")
                    .policyDocument(policy(statements)));
  }

  void bound(String role, String... statements) {
    var iam = admin().iam();
    var name = team.prefix() + role;
    var boundary =
        iam.createPolicy(it -> it.policyName(name).policyDocument(policy(statements))).policy();
    iam.putRolePermissionsBoundary(it -> it.roleName(name).permissionsBoundary(boundary.arn()));
  }

  String key() {
    return admin().kms().createKey().keyMetadata().arn();
  }

  /** Gives a key these statements, besides the one that leaves it to the account's own policies. */
  void shareKey(String key, String... statements) {
    var all = Stream.concat(Stream.of(grant(root(), "kms:*", "*")), Stream.of(statements));
    var policy = policy(all.toArray(String[]::new));
    admin().kms().putKeyPolicy(it -> it.keyId(key).policy(policy));
  }

  /** Makes a queue, and returns its ARN. */
  String queue(String name) {
    var attributes =
        name.endsWith(".fifo") ? Map.of("FifoQueue", "true") : Map.<String, String>of();
    admin()
        .sqs()
        .createQueue(it -> it.queueName(team.prefix() + name).attributesWithStrings(attributes));
    return "arn:aws:sqs:us-east-1:" + account + ":" + team.prefix() + name;
  }

  String url(String queue) {
    return admin().endpoint() + "/" + account + "/" + queue.substring(queue.lastIndexOf(':') + 1);
  }

  void setQueue(String queue, String attribute, String value) {
    admin()
        .sqs()
        .setQueueAttributes(
            it -> it.queueUrl(url(queue)).attributesWithStrings(Map.of(attribute, value)));
  }

  /** Lets a topic or a bucket send to a queue. */
  void admit(String queue, String source) {
    var service = source.startsWith("arn:aws:sns:") ? "sns" : "s3";
    setQueue(queue, "Policy", policy(grantService(service, "sqs:SendMessage", queue, source)));
  }

  /** Receives and deletes up to ten messages. */
  List<Message> take(String queue) {
    var sqs = admin().sqs();
    var messages =
        sqs.receiveMessage(
                it ->
                    it.queueUrl(url(queue))
                        .maxNumberOfMessages(10)
                        .messageAttributeNames("All")
                        .messageSystemAttributeNamesWithStrings("All"))
            .messages();
    messages.forEach(
        one -> sqs.deleteMessage(it -> it.queueUrl(url(queue)).receiptHandle(one.receiptHandle())));
    return messages;
  }

  List<String> bodies(String queue) {
    return take(queue).stream().map(Message::body).toList();
  }

  /** Makes a topic, and returns its ARN. */
  String topic(String name) {
    var attributes =
        name.endsWith(".fifo") ? Map.of("FifoTopic", "true") : Map.<String, String>of();
    return sns(admin())
        .createTopic(it -> it.name(team.prefix() + name).attributes(attributes))
        .topicArn();
  }

  void setTopic(String topic, String attribute, String value) {
    sns(admin())
        .setTopicAttributes(
            it -> it.topicArn(topic).attributeName(attribute).attributeValue(value));
  }

  /** Makes a bucket, and returns its name. */
  String bucket(String name) {
    admin().s3().createBucket(it -> it.bucket(team.prefix() + name));
    return team.prefix() + name;
  }

  static String arnOf(String bucket) {
    return "arn:aws:s3:::" + bucket;
  }

  void shareBucket(String bucket, String... statements) {
    admin().s3().putBucketPolicy(it -> it.bucket(bucket).policy(policy(statements)));
  }

  void encryptBucket(String bucket, String key, boolean bucketKey) {
    var rule =
        ServerSideEncryptionRule.builder()
            .applyServerSideEncryptionByDefault(
                it -> it.sseAlgorithm("aws:kms").kmsMasterKeyID(key))
            .bucketKeyEnabled(bucketKey)
            .build();
    admin()
        .s3()
        .putBucketEncryption(
            it -> it.bucket(bucket).serverSideEncryptionConfiguration(to -> to.rules(rule)));
  }

  void version(String bucket, String status) {
    admin()
        .s3()
        .putBucketVersioning(
            it -> it.bucket(bucket).versioningConfiguration(to -> to.status(status)));
  }
}
