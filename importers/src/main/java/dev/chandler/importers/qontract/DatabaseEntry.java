package dev.chandler.importers.qontract;

import com.google.common.base.Ascii;
import dev.chandler.aws.database.DatabaseKind;
import dev.chandler.importers.estate.Remark;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An {@code rds} entry. */
record DatabaseEntry(Move move) {
  private static final Arguments OVERRIDES = Arguments.of(DatabaseKind.OVERRIDES);

  private static final Arguments ARGUMENTS =
      Arguments.of(
          """
          string: engine engine_version username parameter_group_name backup_window maintenance_window
          string: snapshot_identifier final_snapshot_identifier
          integer: allocated_storage max_allocated_storage backup_retention_period
          boolean: allow_major_version_upgrade apply_immediately storage_encrypted multi_az deletion_protection
          boolean: publicly_accessible skip_final_snapshot copy_tags_to_snapshot
          """);

  void declare() {
    var values = move.values();
    var database =
        move.declareMain("aws_db_instance")
            .set("identifier", Ascii.toLowerCase(move.id()))
            .set("arn", arnOf(move.entry()))
            .copy(values, ARGUMENTS)
            .copy(values, OVERRIDES)
            .text("db_name", nameIn(values))
            .byDefault("apply_immediately", false)
            .byDefault("deletion_protection", false);
    var isReplica = values.get("replica_source").isPresent();
    if (!isReplica && !values.get("snapshot_identifier").isPresent()) {
      database.byDefault("storage_encrypted", false);
    }
    var primary = isReplica ? source(database).orElse(move.entry()).values() : values;
    if (values.get("replicate_source_db").isPresent()) {
      values
          .get("replicate_source_db")
          .remark(
              Remark.Kind.STAYS,
              "a replica's source must be a Database; name its entry in replica_source");
    }
    new KeyEntry(move).refer(database, "kms_key_id", values.get("kms_key_id"));
    parameterGroups(database);
    monitoring(database, isReplica);
    subscriptions();
    List.of("db_subnet_group_name", "vpc_security_group_ids")
        .forEach(it -> values.get(it).leaveNetwork());
    secret(move.plan("Database", move.id(), database), primary, isReplica);
  }

  private static Field nameIn(Field values) {
    return values.get("name").or(values.get("db_name"));
  }

  /** An entry's availability zone may imply its region. */
  private static String arnOf(Entry entry) {
    var zone = entry.values().get("availability_zone");
    var implied =
        zone.text()
            .filter(_ -> entry.account().multiRegion())
            .map(it -> it.replaceFirst("[a-z]$", ""));
    if (implied.isPresent()
        && entry.values().get("region").isPresent()
        && !implied.get().equals(entry.region())) {
      zone.fail("is not in region " + entry.region());
    }
    return entry
        .account()
        .arn(
            "rds", implied.orElseGet(entry::region), "db:" + Ascii.toLowerCase(entry.identifier()));
  }

  private Optional<Entry> source(Declared replica) {
    var account = move.entry().account();
    var field = move.values().get("replica_source");
    var id = field.requiredText();
    var source = move.inventory().find(account, "rds", id).filter(_ -> !id.equals(move.id()));
    if (source.isEmpty()) {
      field.fail("the old pipeline has no other rds entry " + id + " in account " + account.name());
      return source;
    }
    // The pipeline drops a replica's own engine.
    replica
        .set("replicate_source_db", arnOf(source.get()), field)
        .set("engine", source.get().values().get("engine").text().orElse(""))
        .set("backup_retention_period", 0);
    move.pin("aws_db_instance." + id, field);
    var namespace = source.get().namespace().key();
    if (namespace.equals(move.entry().namespace().key())) {
      move.need("aws_db_instance." + id, field);
    } else {
      field.remark(
          Remark.Kind.STAYS,
          "is in namespace " + namespace + ", and replicaOf cannot leave its namespace");
    }
    return source;
  }

  private void parameterGroups(Declared database) {
    var current = move.values().get("parameter_group");
    if (current.isPresent()) {
      var file = move.inventory().file(current);
      var parameters =
          file.get("parameters").items().stream()
              .map(
                  it ->
                      Map.of(
                          "name",
                          it.get("name").requiredText(),
                          "value",
                          it.get("value").text().orElse("")))
              .toList();
      move.declare("aws_db_parameter_group", labelOf(file), current)
          .set("name", groupIn(file))
          .set("parameter", parameters);
      database.set("parameter_group_name", groupIn(file), current);
    }
    var old = move.values().get("old_parameter_group");
    if (old.isPresent()) {
      var file = move.inventory().file(old);
      move.inState("aws_db_parameter_group", labelOf(file));
      old.omit("group " + groupIn(file) + " stays in AWS; delete it once no database uses it");
    }
  }

  private String groupIn(Field file) {
    return file.get("name").text().orElse(move.id() + "-pg");
  }

  private String labelOf(Field file) {
    return file.get("identifier").text().orElse(groupIn(file));
  }

  private void monitoring(Declared database, boolean isReplica) {
    var interval = move.values().get("monitoring_interval");
    if (!move.values().get("enhanced_monitoring").isTrue()) {
      database.set("monitoring_interval", 0);
      if (interval.number().orElse(0) > 0) {
        interval.omit("had no effect without enhanced_monitoring");
      }
      return;
    }
    database.set("monitoring_interval", interval.number().orElse(60), interval);
    move.inState("aws_iam_role", move.id() + "-enhanced-monitoring");
    move.inState("aws_iam_role_policy_attachment", move.id() + "-enhanced-monitoring");
    if (isReplica) {
      move.inState("time_sleep", move.id());
    }
  }

  private void subscriptions() {
    var subscriptions = move.values().get("event_notifications");
    for (var each : subscriptions.items()) {
      var topic = each.get("destination").requiredText();
      move.pin("aws_sns_topic." + topic, each.get("destination"));
      move.inState(
          "aws_db_event_subscription",
          topic
              + "_"
              + each.get("source_type").text().orElse("all")
              + "_aws_db_event_subscription");
    }
    subscriptions.omit("the subscriptions stay in AWS, and Chandler does not manage them");
  }

  private void secret(PlannedObject database, Field primary, boolean isReplica) {
    var values = move.values();
    var keys =
        move.secret().writer(database, DatabaseKind.KEYS).write(List.of("db.host", "db.port"));
    // With no database name the old key is empty, but Chandler would write the engine's default.
    var name = values.get("output_resource_db_name").or(nameIn(primary));
    name.text()
        .filter(it -> !it.isEmpty())
        .ifPresent(
            it -> {
              database.set("databaseName", it, name);
              keys.write(List.of("db.name"));
            });
    keys.write(List.of("db.user"));
    if (isReplica) {
      keys.write(List.of("db.password"));
    } else {
      keys.writePassword("db.password");
    }
    if (values.get("ca_cert").isPresent()) {
      keys.write(List.of("db.ca_cert"));
      values
          .get("ca_cert")
          .omit(
              "is in Vault. Key db.ca_cert stays as it is, until the Account's network has authorities.database");
    }
    values.get("reset_password").omit("the password stays as it is; chandler rotate changes it");
  }
}
