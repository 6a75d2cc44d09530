package dev.chandler.aws.bucket;

import dev.chandler.api.BucketSpec;
import dev.chandler.aws.Placement;
import dev.chandler.aws.RefusalStep;
import dev.chandler.aws.links.SharedUse;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.RequestStep;
import dev.chandler.core.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The stages that connect a bucket to other objects. Once a stage has been needed it stays, so that
 * it can remove what it made.
 *
 * @param refusal for a destination that is shared for less than the bucket needs
 */
record BucketLinks(List<Stage> stages, Optional<RefusalStep> refusal) {

  /**
   * Works out the stages.
   *
   * @param save the blueprint's saved values, to which the stages' names are added
   */
  static BucketLinks of(
      BucketSpec spec,
      Placement place,
      List<String> keys,
      List<ReceivedRequest> granted,
      BlueprintContext context,
      SortedMap<String, String> save) {
    var subscribers =
        granted.stream().filter(it -> !Terms.of(it).notifications().isEmpty()).toList();
    var logTarget = AccessLogsStep.use(spec, place, context);
    var destination = ReplicationStep.use(spec, context);
    var logs = AccessLogsStep.of(place, logTarget, context);
    var replication = ReplicationStep.of(spec, place, keys, destination, context);
    var requests = Stream.concat(logs.request().stream(), replication.request().stream()).toList();
    var asking = RequestStep.of(requests, context);
    var stages = new ArrayList<Stage>();
    BiConsumer<Boolean, Stage> add =
        (isNeeded, stage) -> {
          if (isNeeded || save.containsKey(stage.name())) {
            save.put(stage.name(), "");
            stages.add(stage);
          }
        };
    add.accept(
        !subscribers.isEmpty(),
        Stage.link("notifications", new NotificationsStep(place, context.address(), subscribers)));
    add.accept(!requests.isEmpty(), Stage.link("destinations", asking));
    add.accept(logTarget.isPresent(), Stage.link("logs", logs));
    add.accept(destination.isPresent(), Stage.link("replication", replication));
    return new BucketLinks(
        stages,
        Stream.of(logTarget, destination)
            .flatMap(it -> it.flatMap(SharedUse::refusal).stream())
            .findFirst());
  }
}
