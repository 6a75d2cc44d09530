package dev.chandler.sandbox.rds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.rds.engine.DataFolder;
import dev.chandler.sandbox.wire.Refused;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The calls about manual snapshots.
 *
 * @param folder holds each snapshot's copy of the database files
 */
record Snapshots(
    Table<Snapshots.Snapshot> table, InstanceRegistry fleet, Path folder, InstantSource clock) {
  private static final String NAME = "DBSnapshotIdentifier";

  /**
   * A snapshot.
   *
   * @param instance the instance as it was when the snapshot was taken
   */
  record Snapshot(String name, String id, Instant taken, Instance instance) {}

  Object create(Scope scope, JsonNode input) throws IOException {
    var instance = fleet.available(fleet.named(scope, input));
    var snapshot = take(instance, Refusals.identifier(input, NAME, 255), input.path("Tags"));
    fleet.transitions().begin(table.arn(scope, snapshot.name()), () -> {});
    return Map.of("DBSnapshot", view(snapshot));
  }

  /**
   * Takes a snapshot. It gets the instance's tags only if CopyTagsToSnapshot is set and the request
   * gives no tags.
   */
  Snapshot take(Instance instance, String name, JsonNode tags) throws IOException {
    var scope = instance.scope();
    table.requireFree(scope, name);
    var snapshot =
        new Snapshot(
            name,
            UUID.randomUUID().toString(),
            clock.instant().truncatedTo(ChronoUnit.MILLIS),
            instance);
    var copiesTags = tags.isEmpty() && instance.has("CopyTagsToSnapshot");
    try {
      fleet.save(instance, dataOf(snapshot));
      table.add(
          scope,
          name,
          snapshot,
          copiesTags ? Trees.of(fleet.table().tagsOf(scope, instance.name())) : tags);
    } catch (Refused e) {
      DataFolder.delete(dataOf(snapshot));
      throw e;
    }
    return snapshot;
  }

  Object describe(Scope scope, JsonNode input) {
    var found =
        Filters.apply(
                input,
                input.has(NAME) ? List.of(named(scope, input)) : table.list(scope),
                Map.of(
                    "db-snapshot-id", it -> List.of(it.name(), table.arn(scope, it.name())),
                    "db-instance-id", it -> List.of(it.instance().name(), it.instance().arn()),
                    "dbi-resource-id", it -> List.of(it.instance().id()),
                    "snapshot-type", _ -> List.of("manual"),
                    "engine", it -> List.of(it.instance().engine().id())))
            .stream()
            .map(this::view)
            .filter(
                view ->
                    Stream.of("DBInstanceIdentifier", "DbiResourceId", "SnapshotType")
                        .filter(input::has)
                        .allMatch(
                            it -> input.path(it).asText().equalsIgnoreCase(view.path(it).asText())))
            .toList();
    var page = Page.byMarker(input, "DBSnapshots", found);
    page.path("DBSnapshots")
        .forEach(it -> fleet.transitions().seen(it.path("DBSnapshotArn").asText()));
    return page;
  }

  Object delete(Scope scope, JsonNode input) throws IOException {
    var snapshot = available(scope, input);
    var view = view(snapshot).put("Status", "deleted");
    table.remove(scope, snapshot.name());
    DataFolder.delete(dataOf(snapshot));
    return Map.of("DBSnapshot", view);
  }

  Snapshot available(Scope scope, JsonNode input) {
    var snapshot = named(scope, input);
    if (isCreating(snapshot)) {
      throw table.invalidState("DBSnapshot must have state available but actually has creating");
    }
    return snapshot;
  }

  Path dataOf(Snapshot snapshot) {
    return folder.resolve(snapshot.id());
  }

  private Snapshot named(Scope scope, JsonNode input) {
    return table.require(scope, Arn.nameIn(scope, input.path(NAME).asText()));
  }

  private boolean isCreating(Snapshot snapshot) {
    return fleet.transitions().isPassing(table.arn(snapshot.instance().scope(), snapshot.name()));
  }

  /**
   * Returns a snapshot's API form. The reply later drops the attributes that a DBSnapshot lacks.
   */
  private ObjectNode view(Snapshot snapshot) {
    var instance = snapshot.instance();
    return instance
        .attributes()
        .deepCopy()
        .put(NAME, snapshot.name())
        .put("DBSnapshotArn", table.arn(instance.scope(), snapshot.name()))
        .put("DBInstanceIdentifier", instance.name())
        .put("MasterUsername", instance.login().user())
        .put("Encrypted", instance.has("StorageEncrypted"))
        .put("SnapshotCreateTime", snapshot.taken().toString())
        .put("SnapshotType", "manual")
        .put("Status", isCreating(snapshot) ? "creating" : Instance.AVAILABLE)
        .put("PercentProgress", isCreating(snapshot) ? 0 : 100)
        .set("TagList", Trees.of(table.tagsOf(instance.scope(), snapshot.name())));
  }
}
