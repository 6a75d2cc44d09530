package dev.chandler.importers.qontract;

import com.google.common.base.Ascii;
import dev.chandler.api.CloudSpec;
import dev.chandler.aws.database.DatabaseKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An {@code rds} entry as a Database. */
final class DatabaseEntry {
  private final Move move;
  private final Entry entry;
  private final Field values;
  private final ManifestBuilder database;

  DatabaseEntry(Move move) {
    this.move = move;
    entry = move.entry();
    values = entry.values();
    database =
        move.adopt(
            "Database",
            entry.identifier(),
            Ascii.toLowerCase(entry.identifier()),
            entry.own().get("identifier"),
            region());
  }

  /** Returns the database's region, which its availability zone may imply. */
  private String region() {
    var zone = values.get("availability_zone");
    var implied =
        zone.text()
            .filter(_ -> entry.account().multiRegion())
            .map(it -> it.replaceFirst("[a-z]$", ""));
    if (implied.isPresent()
        && values.get("region").isPresent()
        && !implied.get().equals(entry.region())) {
      zone.fail("is not in region " + entry.region());
    }
    return implied.orElseGet(entry::region);
  }

  void translate(Tree tree, Inventory inventory) {
    move.inState("aws_db_instance", entry.identifier());
    var replica = values.get("replica_source").isPresent();
    var primary = replica ? source(inventory).orElse(entry).values() : values;
    if (values.get("replicate_source_db").isPresent()) {
      values
          .get("replicate_source_db")
          .remark(
              Remark.Kind.STAYS,
              "a replica's source must be a Database; name its entry in replica_source");
    }
    engine(primary, replica);
    database.text("instanceClass", values.get("instance_class").required());
    storage(replica);
    var multiAz = values.get("multi_az").isTrue();
    database.set("multiAz", multiAz);
    if (multiAz) {
      values.get("availability_zone").omit("with multi_az, it gives only the region");
    } else {
      database.text("overrides.availability_zone", values.get("availability_zone"));
    }
    names(primary, replica);
    parameterGroups(tree);
    backups(replica);
    database.text("maintenanceWindow", values.get("maintenance_window"));
    database.flag("applyImmediately", values.get("apply_immediately"), false);
    monitoring(replica);
    subscriptions();
    if (values.get("publicly_accessible").isTrue()) {
      values.get("publicly_accessible").leaveUnmanaged();
    }
    Move.leaveAsFound(values.get("db_subnet_group_name"), values.get("vpc_security_group_ids"));
    database.override(values, DatabaseKind.OVERRIDES);
    secret(replica);
  }

  private Optional<Entry> source(Inventory inventory) {
    var field = values.get("replica_source");
    var id = field.requiredText();
    var source =
        inventory.find(entry.account(), "rds", id).filter(_ -> !id.equals(entry.identifier()));
    if (source.isEmpty()) {
      field.fail(
          "the old pipeline has no other rds entry "
              + id
              + " in account "
              + entry.account().name());
      return source;
    }
    var link = new Move.Link(source.get(), field);
    move.pins().add(link);
    if (source.get().namespace().key().equals(entry.namespace().key())) {
      move.needs().add(link);
      database.set("replicaOf", move.names().of("Database", source.get(), id));
    } else {
      field.remark(
          Remark.Kind.STAYS,
          "is in namespace "
              + source.get().namespace().key()
              + ", and replicaOf cannot leave its namespace");
    }
    return source;
  }

  private void engine(Field primary, boolean replica) {
    var engine = primary.get("engine");
    if (!replica && !engine.requiredText().matches("postgres|mysql|")) {
      engine.remark(Remark.Kind.STAYS, "a Database is postgres or mysql");
    }
    engine
        .text()
        .filter(it -> it.matches("postgres|mysql"))
        .ifPresent(it -> database.set("engine", it));
    values.get("engine").ignore();
    var version = values.get("engine_version");
    database.text(
        "engineVersion", replica ? version.or(primary.get("engine_version")) : version.required());
    database.flag("allowMajorUpgrade", values.get("allow_major_version_upgrade"), false);
  }

  private void storage(boolean replica) {
    var size = values.get("allocated_storage");
    database.number("storageGiB", replica ? size : size.required());
    var most = values.get("max_allocated_storage");
    // In Terraform, a maximum of zero or of the current size means that storage does not grow.
    if (most.number().filter(it -> it != 0 && !size.number().equals(Optional.of(it))).isPresent()) {
      database.number("maxStorageGiB", most);
    }
    var key = values.get("kms_key_id");
    database.flag("encrypted", values.get("storage_encrypted"), replica && key.isPresent());
    if (key.text().orElse("").matches(CloudSpec.KMS_KEY)) {
      database.text("kmsKeyArn", key);
    } else if (key.isPresent()) {
      key.remark(
          Remark.Kind.TASK,
          "is not a key's ARN. The database keeps its key, so leave that key's entry in the tree, and put its ARN in spec.kmsKeyArn");
    }
  }

  private void names(Field primary, boolean replica) {
    var name = primary.get("name").or(primary.get("db_name"));
    name.text().filter(it -> !it.isEmpty()).ifPresent(_ -> database.text("databaseName", name));
    database.text("databaseName", values.get("output_resource_db_name"));
    var user = values.get("username");
    if (replica) {
      List.of(user, values.get("name"), values.get("db_name")).forEach(Field::ignore);
    } else if (user.text().orElse("").matches("[A-Za-z][A-Za-z0-9_]{0,15}")) {
      database.text("username", user);
    } else {
      user.omit("does not fit spec.username; the database keeps its user, and the Secret names it");
    }
  }

  private void parameterGroups(Tree tree) {
    database.text("parameterGroup", values.get("parameter_group_name"));
    var current = values.get("parameter_group");
    if (current.isPresent()) {
      var name = groupInState(tree.resource(current));
      database.set("parameterGroup", name, current);
      current.omit(
          "group "
              + name
              + " is used by name, and keeps its parameters; Chandler does not manage them");
    }
    var old = values.get("old_parameter_group");
    if (old.isPresent()) {
      old.omit(
          "group "
              + groupInState(tree.resource(old))
              + " stays in AWS; delete it once no database uses it");
    }
  }

  private String groupInState(Field file) {
    var name = file.get("name").text().orElse(entry.identifier() + "-pg");
    move.inState("aws_db_parameter_group", file.get("identifier").text().orElse(name));
    return name;
  }

  private void backups(boolean replica) {
    var retention = values.get("backup_retention_period");
    if (replica) {
      retention.ignore();
      database.set("backupRetentionDays", 0);
    } else {
      // If the retention is left out, the database keeps its current value.
      retention.number().ifPresent(it -> database.set("backupRetentionDays", it, retention));
    }
    database.text("backupWindow", values.get("backup_window"));
    database.flag("deletionProtection", values.get("deletion_protection"), false);
    database.set("finalSnapshot", !values.get("skip_final_snapshot").isTrue());
    database.flag(
        "overrides.delete_automated_backups", values.get("delete_automated_backups"), true);
    values.get("copy_tags_to_snapshot").ignore();
  }

  private void monitoring(boolean replica) {
    var interval = values.get("monitoring_interval");
    if (!values.get("enhanced_monitoring").isTrue()) {
      database.set("monitoringIntervalSeconds", 0);
      if (interval.number().orElse(0) > 0) {
        interval.omit("had no effect without enhanced_monitoring");
      }
      return;
    }
    database.number("monitoringIntervalSeconds", interval, 60);
    move.inState("aws_iam_role", entry.identifier() + "-enhanced-monitoring");
    move.inState("aws_iam_role_policy_attachment", entry.identifier() + "-enhanced-monitoring");
    if (replica) {
      move.inState("time_sleep", entry.identifier());
    }
  }

  private void subscriptions() {
    var subscriptions = values.get("event_notifications");
    for (var each : subscriptions.items()) {
      move.inState(
          "aws_db_event_subscription",
          each.get("destination").requiredText()
              + "_"
              + each.get("source_type").text().orElse("all")
              + "_aws_db_event_subscription");
    }
    subscriptions.omit("the subscriptions stay in AWS, and Chandler does not manage them");
  }

  private void secret(boolean replica) {
    var keys = new ArrayList<>(List.of("db.host", "db.port", "db.name", "db.user", "db.password"));
    // With no database name the old key is empty, but Chandler would write the engine's default.
    if (database.get("databaseName").isEmpty()) {
      keys.remove("db.name");
    }
    if (values.get("ca_cert").isPresent()) {
      keys.add("db.ca_cert");
      values
          .get("ca_cert")
          .omit(
              "is in Vault. Key db.ca_cert stays as it is, until the Account's network has authorities.database");
    }
    values.get("reset_password").omit("the password stays as it is; chandler rotate changes it");
    var secret = new OldSecret(entry);
    secret.offer(database, DatabaseKind.KEYS, keys);
    secret.adopt();
    if (!replica) {
      secret.keepPassword(database, "db.password");
    }
  }
}
