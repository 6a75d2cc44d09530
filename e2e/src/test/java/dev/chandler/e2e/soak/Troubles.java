package dev.chandler.e2e.soak;

import static dev.chandler.e2e.rig.Rig.eventually;

import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import com.google.common.collect.TreeMultiset;
import dev.chandler.api.Annotations;
import dev.chandler.e2e.rig.Ambush;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import software.amazon.awssdk.services.iam.model.Tag;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** What the soak does to an object. Each returns once the object is Ready again. */
final class Troubles {
  private enum Trouble {
    CHANGE,
    FAULT,
    KILL,
    DRIFT,
    LOST_SECRET,
    ROTATION,
    REMAKE
  }

  private static final List<Fault.Effect> FAULTS =
      List.of(Fault.Effect.THROTTLE, Fault.Effect.SERVER_ERROR, Fault.Effect.LOSE_REPLY);

  final Multiset<String> done = TreeMultiset.create();

  private final Team team;
  private final Rig rig;
  private final Random random;

  Troubles(Team team, Random random) {
    this.team = team;
    this.rig = team.rig();
    this.random = random;
  }

  /**
   * Returns the object as it is then declared.
   *
   * @param victims the processes that may be killed
   */
  Resident visit(Resident resident, List<String> victims) throws IOException {
    var trouble =
        oneOf(Stream.of(Trouble.values()).filter(it -> suits(it, resident, victims)).toList());
    var mark = "m" + done.size();
    System.out.println("soak: " + mark + " " + trouble + " " + resident);
    done.add(trouble.name());
    var after =
        switch (trouble) {
          case CHANGE -> change(resident.marked(mark));
          case FAULT -> changeDespiteFaults(resident.marked(mark));
          case KILL -> changeDespiteAKill(resident.marked(mark), oneOf(victims));
          case DRIFT -> editByHand(resident);
          case LOST_SECRET -> loseSecret(resident);
          case ROTATION -> rotate(resident, mark);
          case REMAKE -> remake(resident, mark + "x");
        };
    after.awaitReady();
    return after;
  }

  private boolean suits(Trouble trouble, Resident resident, List<String> victims) {
    return switch (trouble) {
      case CHANGE, FAULT -> true;
      case KILL -> resident.specimen().isPresent() || victims.contains("operator");
      case REMAKE -> resident.specimen().isPresent();
      case DRIFT ->
          List.of("Bucket", "Queue", "Topic", "Identity", "Resource", "Addon")
              .contains(resident.kind());
      case LOST_SECRET -> resident.hasSecret();
      case ROTATION -> team.status(resident.kind(), resident.name()).password() != null;
    };
  }

  private static Resident change(Resident resident) {
    resident.declare();
    return resident;
  }

  /** The faults hit whichever calls come next, those of checks for drift too. */
  private Resident changeDespiteFaults(Resident resident) throws IOException {
    try (var _ =
        rig.inject(Fault.of(oneOf(FAULTS), ".*", "").after(random.nextInt(20)).limitedTo(3))) {
      change(resident).awaitReady();
    }
    return resident;
  }

  private Resident changeDespiteAKill(Resident resident, String victim) throws IOException {
    if (resident.specimen().isEmpty()) {
      // No one write marks the moment for these, so their operator dies as the change arrives.
      resident.declare();
      Rig.kill(rig.process(resident.kind().equals("Addon") ? "addon-operator" : "operator"));
      rig.upAsBefore();
      return resident;
    }
    new Ambush(victim, random.nextBoolean(), 0)
        .spring(rig, team.prefix() + resident.name(), resident::declare);
    return resident;
  }

  /** Nothing tells the operator, which must find it on schedule. */
  private Resident editByHand(Resident resident) {
    var name = resident.cloudName();
    var cloud = rig.cloud();
    var before = lastDrift(resident);
    switch (resident.kind()) {
      case "Bucket" -> cloud.s3().deleteBucketPolicy(it -> it.bucket(name));
      case "Queue" ->
          cloud
              .sqs()
              .setQueueAttributes(
                  it ->
                      it.queueUrl(
                              cloud.sqs().getQueueUrl(queue -> queue.queueName(name)).queueUrl())
                          .attributes(Map.of(QueueAttributeName.VISIBILITY_TIMEOUT, "1")));
      case "Topic" ->
          cloud
              .sns()
              .setTopicAttributes(
                  it ->
                      it.topicArn(cloud.topicArn(name))
                          .attributeName("SignatureVersion")
                          .attributeValue("2"));
      case "Identity" ->
          cloud
              .iam()
              .tagRole(
                  it -> it.roleName(name).tags(Tag.builder().key("mark").value("by-hand").build()));
      case "Resource" ->
          cloud.logs().putRetentionPolicy(it -> it.logGroupName(name).retentionInDays(1));
      default ->
          rig.kube().configMaps().inNamespace(resident.name()).withName(resident.name()).delete();
    }
    eventually().until(() -> lastDrift(resident), it -> it.isPresent() && !it.equals(before));
    return resident;
  }

  private Optional<String> lastDrift(Resident resident) {
    return Streams.findLast(
        team.status(resident.kind(), resident.name()).lastRun().stream()
            .filter(it -> it.contains("Drifted")));
  }

  private Resident loseSecret(Resident resident) {
    team.secretResource(resident.secretName()).delete();
    team.secret(resident.secretName());
    return resident;
  }

  private Resident rotate(Resident resident, String request) {
    int before = resident.awaitReady().password().version();
    team.annotate(resident.kind(), resident.name(), Annotations.ROTATE, request);
    eventually()
        .until(() -> team.status(resident.kind(), resident.name()).password().version() > before);
    return resident;
  }

  private Resident remake(Resident resident, String name) {
    team.delete(resident.kind(), resident.name());
    return change(Resident.of(team, resident.specimen().orElseThrow(), name));
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
