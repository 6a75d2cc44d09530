package dev.chandler.aws.bucket;

import dev.chandler.api.BucketSpec;
import dev.chandler.aws.Placement;
import dev.chandler.aws.links.SharedUse;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.Address;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The steps that connect a bucket to other objects. */
record BucketLinks(
    Placement place,
    Address bucket,
    AccessLogsStep logs,
    ReplicationStep replication,
    List<SharedUse> uses) {

  static BucketLinks of(
      BucketSpec spec, Placement place, List<String> keys, BlueprintContext context) {
    var target = AccessLogsStep.use(spec, place, context);
    var destination = ReplicationStep.use(spec, context);
    return new BucketLinks(
        place,
        context.address(),
        new AccessLogsStep(place, target.filter(SharedUse::isWhollyPermitted), context),
        new ReplicationStep(
            spec, place, keys, destination.filter(SharedUse::isWhollyPermitted), context),
        Stream.concat(target.stream(), destination.stream()).toList());
  }

  /**
   * The stages. Once a stage has been needed it stays, so that it can remove what it made.
   *
   * @param save the blueprint's saved values, to which the stages' names are added
   */
  List<Stage> stages(List<ReceivedRequest> granted, SortedMap<String, String> save) {
    var subscribers =
        granted.stream().filter(it -> !Terms.of(it).notifications().isEmpty()).toList();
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
        Stage.link("notifications", new NotificationsStep(place, bucket, subscribers)));
    add.accept(logs.target().isPresent(), Stage.link("logs", logs));
    add.accept(replication.destination().isPresent(), Stage.link("replication", replication));
    return stages;
  }
}
