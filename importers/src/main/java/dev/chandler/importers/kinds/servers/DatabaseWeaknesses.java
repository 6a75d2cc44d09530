package dev.chandler.importers.kinds.servers;

import dev.chandler.aws.database.DatabaseKind;

/** Lists where an instance is less safe than one that Chandler creates. */
record DatabaseWeaknesses(ServerDraft server, ParameterGroup group) {
  private static final int BACKUP_DAYS = 7;

  void list() {
    var found = server.found();
    server.tightenIf(
        found.isOn("publicly_accessible"),
        "has a public address. No field sets that, so turn it off in AWS, and Chandler keeps it off");
    server.tightenIf(
        found.isOff("deletion_protection"),
        "has no deletion protection. Set spec.deletionProtection to true");
    tls(found);
    if (found.text("replicate_source_db").isPresent()) {
      return;
    }
    server.tightenIf(
        found.isOff("storage_encrypted"),
        "is not encrypted, and RDS cannot change that. Start a new Database from an encrypted copy of a snapshot, with spec.snapshot");
    server.tightenIf(found.isOff("multi_az"), "is in one zone. Set spec.multiAz to true");
    int days = found.number("backup_retention_period").orElse(BACKUP_DAYS);
    server.tightenIf(
        days < BACKUP_DAYS,
        (days == 0 ? "has no backups" : "keeps its backups for less than a week")
            + ". Set spec.backupRetentionDays to 7 or more");
  }

  /** Says nothing of a group whose parameters are not known. */
  private void tls(Attributes found) {
    var engine = found.text("engine").orElse("");
    var version = found.text("engine_version_actual", "engine_version").orElse("");
    if (engine.isEmpty()
        || version.isEmpty()
        || !(group.isDefault() || group.group().isPresent())) {
      return;
    }
    var family = engine + DatabaseFields.majorVersion(found, version);
    var name = engine.equals("mysql") ? "require_secure_transport" : "rds.force_ssl";
    var byDefault = DatabaseKind.tlsParameter(family).isEmpty() ? "1" : "0";
    server.tightenIf(
        !group.values(_ -> true).getOrDefault(name, byDefault).matches("(?i)1|on|true"),
        "takes connections without TLS. Once its clients use TLS, set spec.requireTls to true, and "
            + name
            + (group.nameInSpec().isPresent()
                ? " to 1 in parameter group " + group.name()
                : " to \"1\" in spec.parameters")
            + (group.isDefault() ? ". It must then be rebooted" : ""));
  }
}
