package dev.chandler.importers.kinds.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.chandler.aws.database.DatabaseKind;
import java.util.Optional;
import java.util.function.Predicate;

/** Writes the fields of a Database's spec that its instance and parameter group show. */
record DatabaseFields(ServerDraft server, ParameterGroup group) {

  void write() {
    var found = server.found();
    // A replica takes these from its source.
    if (found.text("replicate_source_db").isEmpty()) {
      server.set("engine", found.text("engine"));
      server.set("engineVersion", version(found));
      server.set("encrypted", found.flag("storage_encrypted"));
      server.set("databaseName", found.text("db_name", "name"));
      server.set("username", found.text("username"));
      server.set("snapshot", Optional.ofNullable(found.tags().get(DatabaseKind.RESTORED_FROM)));
    }
    server.set("allowMajorUpgrade", found.flag("allow_major_version_upgrade"));
    server.set("instanceClass", found.text("instance_class"));
    storage(found);
    server.set("multiAz", found.flag("multi_az"));
    server.set("kmsKeyArn", found.text("kms_key_id"));
    server.set("iamAuthentication", found.flag("iam_database_authentication_enabled"));
    server.set("backupRetentionDays", found.number("backup_retention_period"));
    server.set("backupWindow", found.text("backup_window"));
    server.set("maintenanceWindow", found.text("maintenance_window").map(Ascii::toLowerCase));
    server.set("applyImmediately", found.flag("apply_immediately"));
    server.set("monitoringIntervalSeconds", found.number("monitoring_interval"));
    server.set("deletionProtection", found.flag("deletion_protection"));
    server.set("finalSnapshot", finalSnapshot(found));
    server.set("requireTls", requiresTls(found));
    parameters(found);
  }

  /** A minor version in a spec turns automatic upgrades off, so it is written only if they are. */
  static Optional<String> version(Attributes found) {
    return found
        .text("engine_version", "engine_version_actual")
        .map(it -> found.isOff("auto_minor_version_upgrade") ? it : majorVersion(found, it));
  }

  static String majorVersion(Attributes found, String version) {
    var isMySql = found.text("engine").filter("mysql"::equals).isPresent();
    return version.replaceFirst(isMySql ? "^(\\d+\\.\\d+).*" : "^(\\d+).*", "$1");
  }

  /** To the provider, a maximum of zero or of the present size means that storage does not grow. */
  private void storage(Attributes found) {
    var size = found.number("allocated_storage");
    server.set("storageGiB", size);
    server.set(
        "maxStorageGiB", found.number("max_allocated_storage").filter(it -> it > size.orElse(0)));
  }

  /**
   * No snapshot is a choice of the old tool's, and no setting in AWS. So only Chandler's own choice
   * is kept. A replica always skips the snapshot, and shows the choice by its backups.
   */
  static Optional<Boolean> finalSnapshot(Attributes found) {
    var isReplica = found.text("replicate_source_db").isPresent();
    return found
        .flag(isReplica ? "delete_automated_backups" : "skip_final_snapshot")
        .filter(_ -> found.wasChandlers())
        .map(skips -> !skips);
  }

  private static Optional<Boolean> requiresTls(Attributes found) {
    var isTagged = found.tags().containsKey(DatabaseKind.TLS);
    return Optional.of(isTagged).filter(_ -> isTagged || found.wasMadeByChandler());
  }

  private void parameters(Attributes found) {
    server.set("parameterGroup", group.nameInSpec());
    if (group.own().isEmpty()) {
      return;
    }
    server.draft().take(group.own().get());
    Predicate<JsonNode> waits = it -> it.path("apply_method").asText().equals("pending-reboot");
    var immediate = group.values(waits.negate());
    var atReboot = group.values(waits);
    if (found.tags().containsKey(DatabaseKind.TLS)) {
      DatabaseKind.tlsParameter(group.own().get().text("family"))
          .ifPresent(
              name -> {
                immediate.remove(name, "1");
                atReboot.remove(name, "1");
              });
    }
    server.set("parameters", Optional.of(immediate).filter(it -> !it.isEmpty()));
    server.set("rebootParameters", Optional.of(atReboot).filter(it -> !it.isEmpty()));
  }
}
