package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.client.Cloud;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueTest {
  @Test
  void eachLevelMayDoItsPartUnderACustomerKeyAndFailuresReachTheDeadLetters(Team team) {
    var key = team.rig().cloud().kms().createKey().keyMetadata().arn();
    var name =
        team.provision(
            "Queue",
            "q",
            "{fifo: true, contentBasedDeduplication: true, visibilityTimeoutSeconds: 0, deadLetter: {maxReceiveCount: 1}, kmsKeyArn: '"
                + key
                + "'}");
    team.declare("Identity", "reader", "{access: [{queue: q, level: Read}]}");
    team.provision("Identity", "writer", "{access: [{queue: q, level: Write}]}");
    team.awaitReady("Identity", "reader");
    var secret = team.secret("q-queue");
    var url = secret.get("url");
    var reader = team.cloudAs("reader").sqs();
    var writer = team.cloudAs("writer").sqs();

    assertThat(name).endsWith(".fifo");
    writer.sendMessage(it -> it.queueUrl(url).messageGroupId("g").messageBody("rope"));
    assertThat(Cloud.refusal(() -> writer.receiveMessage(it -> it.queueUrl(url))))
        .startsWith("AccessDenied");
    assertThat(
            Cloud.refusal(
                () ->
                    reader.sendMessage(
                        it -> it.queueUrl(url).messageGroupId("g").messageBody("tar"))))
        .startsWith("AccessDenied");
    assertThat(reader.receiveMessage(it -> it.queueUrl(url)).messages())
        .map(it -> it.body())
        .containsExactly("rope");
    eventually()
        .until(
            () ->
                reader.receiveMessage(it -> it.queueUrl(url)).messages().isEmpty()
                    && !reader
                        .receiveMessage(it -> it.queueUrl(secret.get("dead_letter_url")))
                        .messages()
                        .isEmpty());
    team.assertNoDrift("Queue", "q");
  }

  @Test
  void droppingItsDeadLettersWaitsForApproval(Team team) {
    var name = team.provision("Queue", "q", "{deadLetter: {}}");
    var shared = team.provision("Queue", "shared", "{}");

    team.declare("Queue", "q", "{deadLetter: {queue: shared}}");
    assertThat(team.await("Queue", "q", Reason.AwaitingApproval))
        .contains("delete aws_sqs_queue.dead_letters");
    team.approve("Queue", "q");
    assertThat(attributes(team).get("RedrivePolicy")).contains(shared);

    team.provision("Queue", "q", "{}");
    assertThat(attributes(team))
        .containsEntry("SqsManagedSseEnabled", "true")
        .doesNotContainKey("RedrivePolicy");
    assertThat(Specimen.QUEUE.list(team.rig().cloud(), team.prefix()))
        .containsExactlyInAnyOrder(name, shared);
  }

  @Test
  void queuesCanShareOneSecretButNotOneKey(Team team) {
    team.createSecret("old", Map.of("aws_access_key_id", "stays"));
    var spec =
        "{secret: {name: old, adopt: true, template: {%1$s: '{{ url }}'}, keys: [aws_region, %1$s]}}";
    team.provision("Queue", "a", spec.formatted("db_jobs"));
    team.provision("Queue", "b", spec.formatted("MAIL__qrtf"));
    team.declare("Queue", "c", spec.formatted("db_jobs"));

    assertThat(team.await("Queue", "c", Reason.SecretConflict)).contains("db_jobs");
    assertThat(team.secret("old"))
        .isEqualTo(
            Map.of(
                "aws_access_key_id",
                "stays",
                "aws_region",
                "us-east-1",
                "db_jobs",
                team.secret("a-queue").get("url"),
                "MAIL__qrtf",
                team.secret("b-queue").get("url")));
  }

  @Test
  void takingAccessAwayNeverWaitsForADependency(Team team) {
    var kept = team.provision("Queue", "kept", "{}");
    var dropped = team.provision("Queue", "dropped", "{}");
    var destroyed = team.provision("Bucket", "destroyed", "{deletionPolicy: Delete}");
    var spec =
        "{access: [{queue: kept, level: Read}, {queue: %s, level: Read}, {bucket: destroyed, level: Read}]}";
    var role = team.provision("Identity", "i", spec.formatted("dropped"));

    team.delete("Queue", "kept");
    team.delete("Bucket", "destroyed");
    team.declare("Identity", "i", spec.formatted("missing"));

    assertThat(team.await("Identity", "i", Reason.WaitingForDependency))
        .contains("Queue missing", "The rest of this spec is in force");
    assertThat(team.rig().cloud().policyOf(role)).contains(kept).doesNotContain(dropped, destroyed);
  }

  private static Map<String, String> attributes(Team team) {
    return team.rig()
        .cloud()
        .sqs()
        .getQueueAttributes(
            it -> it.queueUrl(team.secret("q-queue").get("url")).attributeNamesWithStrings("All"))
        .attributesAsStrings();
  }
}
