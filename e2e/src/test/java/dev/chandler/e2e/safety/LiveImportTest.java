package dev.chandler.e2e.safety;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.chandler.api.ImportRequest;
import dev.chandler.aws.Statement;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.s3.model.LifecycleRule;
import software.amazon.awssdk.services.s3.model.Tag;

/** {@code chandler import aws}. */
class LiveImportTest {
  private static Outcome importing(Team team, String... arguments) {
    return team.rig()
        .chandler(
            Stream.concat(Stream.of("import", "aws", "-n", team.namespace()), Stream.of(arguments))
                .toArray(String[]::new));
  }

  private static void queue(Team team, String name, Map<String, String> tags) {
    team.rig()
        .cloud()
        .sqs()
        .createQueue(
            it -> it.queueName(name).tags(tags).attributesWithStrings(Map.of("DelaySeconds", "9")));
  }

  @Test
  void onlyWhatTheNamespaceMayAdoptIsReadAndItsAdoptionWritesOnlyTags(Team team) {
    var account = team.namespace();
    var mine = team.prefix() + "old-";
    team.declareAccount("adoptable: [{name: '" + mine + "*', namespaces: {}}]");
    var tag = Map.of("team", account);
    var s3 = team.rig().cloud().s3();
    s3.createBucket(it -> it.bucket(mine + "files"));
    s3.putBucketTagging(
        it ->
            it.bucket(mine + "files")
                .tagging(all -> all.tagSet(Tag.builder().key("team").value(account).build())));
    s3.putBucketLifecycleConfiguration(
        it ->
            it.bucket(mine + "files")
                .lifecycleConfiguration(
                    all ->
                        all.rules(
                            LifecycleRule.builder()
                                .id("tmp")
                                .status("Enabled")
                                .filter(by -> by.prefix("tmp/"))
                                .expiration(after -> after.days(7))
                                .build())));
    queue(team, mine + "work", tag);
    queue(team, mine + "untagged", Map.of());
    queue(team, team.prefix() + "forbidden", tag);
    team.provision("Queue", "owned", "{name: " + mine + "owned, tags: {team: " + account + "}}");
    team.awaitReady("Account", account);
    int before = team.rig().writes(mine).size();

    assertThat(importing(team, "--account", account, "queue", mine + "untagged").ok())
        .contains("name: " + mine + "untagged", "adopt: true", "delay_seconds: 9");
    var found = importing(team, "--account", account, "--tag", "team=" + account);
    assertThat(found.ok()).contains(mine + "files", "tmp/", mine + "work");
    assertThat(found.out() + found.err()).doesNotContain("forbidden", "untagged", mine + "owned");

    var forbidden = team.prefix() + "forbidden";
    var calls = team.rig().calls(forbidden);
    assertThat(importing(team, "--account", account, "queue", forbidden).failed(1))
        .contains("does not let namespace", "spec.adoptable");
    assertThat(team.rig().calls(forbidden)).isEqualTo(calls);
    assertThat(importing(team, "--account", account, "queue", mine + "owned").failed(1))
        .isEqualTo(
            importing(team, "--account", account, "queue", mine + "absent")
                .failed(1)
                .replace("absent", "owned"));
    assertThat(team.rig().writes(mine)).hasSize(before);
    assertThat(
            team.rig().kube().resources(ImportRequest.class).inNamespace(account).list().getItems())
        .isEmpty();

    Splitter.on("\n---\n").splitToStream(found.out()).skip(1).forEach(team::apply);
    Map.of("Bucket", mine + "files", "Queue", mine + "work")
        .forEach(
            (kind, name) -> {
              team.await(kind, name, Reason.AwaitingApproval);
              team.approve(kind, name);
            });
    assertThat(team.rig().writes(mine).stream().skip(before))
        .isNotEmpty()
        .allMatch(it -> it.contains("Tag"));
  }

  @Thorough
  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "IDENTITY", "DATABASE", "CACHE", "KAFKA_CLUSTER"})
  void eachKindIsReadByName(Specimen specimen, Team team) {
    var name = team.prefix() + "legacy";
    specimen.createByHand(team, name);
    var writes = team.rig().writes(name);

    var outcome = importing(team, specimen.kind, name);

    assertThat(outcome.ok())
        .contains("kind: " + specimen.kind, "name: " + name, "adopt: true")
        .doesNotContain(Specimen.OLD_PASSWORD);
    assertThat(outcome.err().contains("its password is not known"))
        .isEqualTo(specimen == Specimen.DATABASE || specimen == Specimen.CACHE);
    assertThat(team.rig().writes(name)).isEqualTo(writes);
  }

  @Thorough
  @Test
  @SuppressWarnings("unchecked") // The SDK's builders take their tags as generic varargs.
  void aSearchByTagGoesThroughPagesAndLinksWhatItFinds(Team team) {
    var cloud = team.rig().cloud();
    var name = team.prefix() + "legacy";
    var value = team.namespace();
    var tag = Map.of("team", value);
    IntStream.range(0, 20).forEach(i -> queue(team, name + i, tag));
    var topic =
        cloud
            .sns()
            .createTopic(it -> it.name(name).tags(t -> t.key("team").value(value)))
            .topicArn();
    var queueArn = topic.replace(":sns:", ":sqs:") + 0;
    var sending =
        Statement.allow(List.of("sqs:SendMessage"), List.of(queueArn))
            .to("Service", List.of("sns.amazonaws.com"))
            .and("ArnEquals", "aws:SourceArn", List.of(topic));
    var url = cloud.sqs().getQueueUrl(it -> it.queueName(name + 0)).queueUrl();
    cloud
        .sqs()
        .setQueueAttributes(
            it ->
                it.queueUrl(url)
                    .attributesWithStrings(Map.of("Policy", Statement.document(List.of(sending)))));
    cloud
        .sns()
        .subscribe(
            it ->
                it.topicArn(topic)
                    .protocol("sqs")
                    .endpoint(queueArn)
                    .attributes(
                        Map.of("FilterPolicy", Json.write(Map.of("type", List.of("paid"))))));
    var trust = Statement.document(List.of(Statement.assumedBy("Service", "lambda.amazonaws.com")));
    cloud
        .iam()
        .createRole(
            it ->
                it.roleName(name)
                    .assumeRolePolicyDocument(trust)
                    .tags(t -> t.key("team").value(value)));
    var reading = Statement.allow(List.of("sns:Publish"), List.of(topic));
    cloud
        .iam()
        .putRolePolicy(
            it ->
                it.roleName(name)
                    .policyName("own")
                    .policyDocument(Statement.document(List.of(reading))));
    cloud
        .secrets()
        .createSecret(
            it -> it.name(name).secretString("hush-hush").tags(t -> t.key("team").value(value)));
    cloud.logs().createLogGroup(it -> it.logGroupName(name).tags(tag));

    team.declareAccount(
        """
        adoptable: [{name: '%s*', namespaces: {}}], \
        allowedPrincipals: [{principal: lambda.amazonaws.com, namespaces: {}}], \
        allowedStatements: [{actions: [sns:Publish], resources: ['%s'], namespaces: {}}]\
        """
            .formatted(name, topic));
    team.awaitReady("Account", team.namespace());

    var outcome = importing(team, "--account", team.namespace(), "--tag", "team=" + value);

    assertThat(outcome.ok())
        .contains("topic: " + name, "paid", "kind: Identity", "recipe: secret", "recipe: log-group")
        .doesNotContain("hush-hush");
    assertThat(outcome.err()).contains("Objects: 24.");

    var writes = team.rig().writes(name);
    Splitter.on("\n---\n")
        .splitToStream(outcome.out())
        .filter(
            it -> it.matches("(?s).*kind: (Topic|Identity)\n.*") || it.contains("subscriptions:"))
        .forEach(it -> team.apply(it.replace("\nspec:\n", "\nspec:\n  drift: Report\n")));
    team.await("Topic", name, Reason.AwaitingApproval);
    team.approve("Topic", name);
    team.await("Queue", name + 0, Reason.AwaitingApproval);
    team.await("Identity", name, Reason.AwaitingApproval);
    assertThat(
            Stream.concat(
                team.status("Queue", name + 0).differences().stream(),
                team.status("Identity", name).differences().stream()))
        .as("only Chandler's own trust differs")
        .allMatch(it -> it.contains("assume_role_policy"));
    team.approve("Queue", name + 0);
    assertThat(team.rig().writes(name)).isEqualTo(writes);
  }
}
