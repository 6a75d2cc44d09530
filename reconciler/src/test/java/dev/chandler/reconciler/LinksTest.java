package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What one object asks of another, and how the owner answers. */
class LinksTest {
  private static final String TOPIC = "Topic/orders";
  private static final String QUEUE = "Queue/billing/work";
  private static final String SHARED = "fifo: true, sharedWith: {}";
  private static final String SUBSCRIBED = "subscriptions: [{topic: shop/orders}]";

  private final MemoryCluster cluster = withTopic(MemoryCluster.withAccount());

  private static MemoryCluster withTopic(MemoryCluster cluster) {
    cluster.createNamespace("billing");
    cluster.provision(TOPIC, SHARED);
    return cluster;
  }

  private static String subscribers(MemoryCluster cluster) {
    return cluster.resource(TOPIC).settings.get("subscribers");
  }

  @Test
  void aLinkIsMadeAndEndedWhicheverWriteGoesWrong() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> withTopic(it).apply(QUEUE, SUBSCRIBED),
        it -> {
          assertThat(it.summary(QUEUE)).startsWith("Proven");
          assertThat(subscribers(it)).isEqualTo("work");
          assertThat(it.status(TOPIC).usedBy()).containsExactly("Queue billing/work");
          assertThat(it.status(QUEUE).uses()).containsExactly("Topic shop/orders");
        });
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          withTopic(it).provision(QUEUE, SUBSCRIBED + ", deletionPolicy: Delete");
          it.delete(QUEUE);
        },
        it -> {
          assertThat(subscribers(it)).isEmpty();
          assertThat(it.status(TOPIC).usedBy()).isEmpty();
        });
  }

  @Test
  void anOwnerWhoseEditIsHeldStillGrantsAndWithdraws() {
    cluster.apply(TOPIC, "fifo: false, sharedWith: {}");
    cluster.provision(QUEUE, SUBSCRIBED);
    assertThat(subscribers(cluster)).isEqualTo("work");

    cluster.apply(TOPIC, "fifo: false, sharedWith: {level: Write}");
    cluster.settle();
    assertThat(subscribers(cluster)).isEmpty();
    assertThat(cluster.summary(TOPIC)).startsWith("AwaitingApproval");
    assertThat(cluster.resource(TOPIC).settings).containsEntry(ScriptedCloud.RETENTION, "1");
  }

  @Test
  void aSuspendedOwnerWithdrawsButGrantsNothing() {
    cluster.provision(QUEUE, SUBSCRIBED);
    cluster.apply(TOPIC, SHARED + ", suspend: true");
    cluster.apply("Queue/billing/late", SUBSCRIBED);
    cluster.pass(Duration.ofHours(1));
    assertThat(cluster.summary("Queue/billing/late"))
        .endsWith("Waiting for Topic shop/orders to deliver");
    assertThat(cluster.status("Queue/billing/late").is(Status.AVAILABLE)).isFalse();
    assertThat(subscribers(cluster)).isEqualTo("work");

    cluster.apply(TOPIC, "fifo: true, suspend: true");
    cluster.settle();
    assertThat(subscribers(cluster)).isEmpty();
    assertThat(cluster.summary(QUEUE)).startsWith("NotShared");
  }

  @Test
  void anUnansweredLinkHoldsUpNeitherAnEditNorAnotherLink() {
    cluster.provision("Topic/stuck", SHARED);
    cluster.provision(QUEUE, "");
    cluster.apply("Topic/stuck", SHARED + ", suspend: true");
    cluster.apply(
        QUEUE,
        "visibilityTimeoutSeconds: 7, subscriptions: [{topic: shop/stuck}, {topic: shop/orders}]");
    cluster.settle();

    assertThat(cluster.summary(QUEUE)).contains("Topic shop/stuck");
    assertThat(cluster.status(QUEUE).is(Status.AVAILABLE)).isTrue();
    assertThat(cluster.resource(QUEUE).settings).containsEntry("timeout", "7");
    assertThat(subscribers(cluster)).isEqualTo("work");
  }

  @Test
  void aForgedStatusGetsNothingAndHidesNothing() {
    cluster.provision(QUEUE, SUBSCRIBED);
    var linked = cluster.status(QUEUE);
    cluster.provision("Queue/billing/other", "");
    var unlinked = cluster.status("Queue/billing/other");

    cluster.setStatus("Queue/billing/other", linked);
    cluster.setStatus(QUEUE, unlinked);
    cluster.reconcile(cluster.key(TOPIC));

    assertThat(subscribers(cluster)).isEqualTo("work");
  }

  @Test
  void aUsersUnreadableLedgerNeitherStallsTheOwnerNorEndsTheLink() {
    cluster.provision(QUEUE, SUBSCRIBED);
    cluster.delete(QUEUE);
    cluster.ledgerStore.breakReads(cluster.ledgerOf(QUEUE));
    cluster.setStatus(QUEUE, Status.NONE);
    cluster.pass(Duration.ofMinutes(1));
    cluster.provision("Queue/billing/next", SUBSCRIBED);

    assertThat(cluster.summary(TOPIC)).startsWith("Proven");
    assertThat(subscribers(cluster)).isEqualTo("next,work");
  }

  @Test
  void aRetainedUserKeepsItsLinkAndTakesItBack() {
    cluster.provision(QUEUE, SUBSCRIBED);
    cluster.delete(QUEUE);
    cluster.pass(MemoryCluster.DRIFT_INTERVAL);
    assertThat(cluster.status(TOPIC).usedBy()).containsExactly("Queue billing/work (retained)");
    assertThat(subscribers(cluster)).isEqualTo("work");

    cluster.provision(QUEUE, "");
    assertThat(subscribers(cluster)).isEmpty();
    assertThat(cluster.status(TOPIC).usedBy()).isEmpty();
  }

  @Test
  void aUserWhoseLedgerIsLostKeepsItsLinkMeanwhile() {
    cluster.provision(QUEUE, SUBSCRIBED);
    var seen = new HashSet<String>();
    cluster.ledgerStore.restore(Map.of(), cluster.ledgerOf(QUEUE));
    cluster.world.faults.onWrite(() -> seen.add(subscribers(cluster)));
    cluster.setStatus(
        QUEUE,
        Json.convert(
            Json.convert(cluster.status(QUEUE), ObjectNode.class).without("linksRevision"),
            Status.class));
    cluster.reconcile(cluster.key(TOPIC));
    cluster.check(QUEUE);

    assertThat(seen).containsOnly("work");
    assertThat(cluster.summary(QUEUE)).startsWith("Proven");
  }

  @Test
  void accessThatWasWithdrawnDoesNotComeBackWhenTheOwnerIsDeleted() {
    var identity = "Identity/billing/app";
    var access = "access: [{bucket: shop/reports, level: Read}]";
    cluster.provision("Bucket/reports", "sharedWith: {}");
    var role = cluster.provision(identity, access);
    cluster.apply(identity, access + ", suspend: true");
    cluster.provision("Bucket/reports", "");
    assertThat(role.settings).containsEntry("access", "");

    cluster.delete("Bucket/reports");
    cluster.settle();
    cluster.apply(identity, access);
    cluster.settle();

    assertThat(role.settings).containsEntry("access", "");
  }

  @Test
  void aLinkThatWaitsDoesNotHoldUpANewUser() {
    cluster.provision(QUEUE, "");
    cluster.apply(TOPIC, SHARED + ", suspend: true");
    cluster.apply(QUEUE, SUBSCRIBED);
    cluster.apply("Recipe/any", "type: a, namespaces: {}");
    cluster.settle();

    cluster.provision("Resource/billing/alarm", "recipe: any, inputsFrom: {queue: work}");
    assertThat(cluster.summary(QUEUE)).startsWith("WaitingForDependency");
  }

  @Test
  void aKeyOutlivesItsUsersAndIsKeptForARetainedOne() {
    cluster.apply("Recipe/kms", "type: a, namespaces: {}");
    var key = cluster.provision("Resource/key", "recipe: kms, deletionPolicy: Delete");
    cluster.provision("Queue/gone", "kmsKey: key, deletionPolicy: Delete");
    cluster.provision("Queue/kept", "kmsKey: key");
    assertThat(cluster.preview("Resource/key", (JsonNode) null).note())
        .contains("once Queue shop/gone no longer needs it");

    cluster.delete("Resource/key");
    cluster.delete("Queue/kept");
    cluster.settle();
    assertThat(cluster.summary("Resource/key")).startsWith("InUse").contains("Queue shop/gone");

    cluster.delete("Queue/gone");
    cluster.settle();
    assertThat(cluster.find("Resource/key")).isEmpty();
    assertThat(cluster.world.cloud.resources).containsValue(key);
    assertThat(cluster.events)
        .anyMatch(it -> it.contains("Queue shop/kept was retained, and still needs it"));
  }

  @Test
  void aCycleIsRefusedUntilOneReferenceGoes() {
    cluster.apply("Recipe/kms", "type: a, namespaces: {}");
    cluster.apply("Queue/q", "kmsKey: key");
    cluster.apply("Resource/key", "recipe: kms, inputsFrom: {queue: q}");
    cluster.settle();
    assertThat(cluster.summary("Queue/q"))
        .startsWith("InvalidSpec")
        .contains("Queue q -> Resource key -> Queue q");
    assertThat(cluster.summary("Resource/key")).startsWith("InvalidSpec");

    cluster.provision("Resource/key", "recipe: kms");
    assertThat(cluster.summary("Queue/q")).startsWith("Proven");
  }

  @Test
  void aLinkIsMarkedWhenItComesAndWhenItGoes() {
    cluster.provision("Queue/own", "");
    assertThat(cluster.preview("Queue/own", MemoryCluster.yaml(SUBSCRIBED)).actions())
        .flatExtracting(PlannedAction::marks)
        .containsExactly("widens access");

    cluster.provision("Queue/own", SUBSCRIBED);
    assertThat(cluster.preview("Queue/own", MemoryCluster.yaml("")).actions())
        .flatExtracting(PlannedAction::marks)
        .containsExactly("takes access away");
  }

  @Test
  void plansShowARequestAndAWithdrawal() {
    cluster.provision("Queue/own", "");
    assertThat(
            Json.write(
                cluster.preview(
                    "Queue/own", MemoryCluster.yaml("subscriptions: [{topic: orders}]"))))
        .contains("request that Topic orders deliver");

    cluster.provision(QUEUE, SUBSCRIBED);
    assertThat(Json.write(cluster.preview(TOPIC, MemoryCluster.yaml("fifo: true"))))
        .contains("subscribers");
    assertThat(subscribers(cluster)).isEqualTo("work");
  }

  @Test
  void aNameWithoutItsNamespaceGetsAHintOnlyIfTheObjectIsShared() {
    cluster.provision("Topic/private", "");
    cluster.apply(QUEUE, "subscriptions: [{topic: orders}, {topic: private}]");
    cluster.settle();

    assertThat(cluster.summary(QUEUE)).contains("write shop/orders").doesNotContain("shop/private");
  }
}
