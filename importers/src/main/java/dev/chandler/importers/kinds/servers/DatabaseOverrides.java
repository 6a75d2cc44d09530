package dev.chandler.importers.kinds.servers;

import dev.chandler.aws.database.DatabaseKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes the overrides of a Database: the settings that have no field, and are not the default. */
record DatabaseOverrides(ServerDraft server) {
  private static final String MINOR_UPGRADES = "auto_minor_version_upgrade";
  private static final String DELETES_BACKUPS = "delete_automated_backups";

  /** From this size on, gp3 has a higher baseline. */
  private static final int STRIPED_GIB = 400;

  void write() {
    var found = server.found();
    // A failover changes the zone, and going back would replace the instance.
    var except =
        new ArrayList<>(
            List.of(
                "instance_class",
                "iam_database_authentication_enabled",
                "availability_zone",
                MINOR_UPGRADES,
                DELETES_BACKUPS));
    if (!found.isOn("performance_insights_enabled")) {
      except.addAll(
          List.of("performance_insights_kms_key_id", "performance_insights_retention_period"));
    }
    if (found.text("option_group_name").orElse("").startsWith("default:")) {
      except.add("option_group_name");
    }
    // These have expired, and AWS has replaced them whatever an old state says.
    if (found.text("ca_cert_identifier").orElse("").matches("rds-ca-201\\d")) {
      except.add("ca_cert_identifier");
    }
    server
        .draft()
        .copyOverrides(DatabaseKind.OVERRIDES, defaults(found), except.toArray(String[]::new));

    var isUnpinned =
        found.text("replicate_source_db").isEmpty()
            && DatabaseFields.version(found)
                .filter(it -> it.equals(DatabaseFields.majorVersion(found, it)))
                .isPresent();
    server.set(
        "overrides." + MINOR_UPGRADES, found.flag(MINOR_UPGRADES).filter(on -> !on && isUnpinned));
    server.set(
        "overrides." + DELETES_BACKUPS,
        DatabaseFields.finalSnapshot(found)
            .flatMap(keeps -> found.flag(DELETES_BACKUPS).filter(keeps::equals)));
  }

  private static Map<String, Object> defaults(Attributes found) {
    var isGp3 = found.text("storage_type").orElse("").equals("gp3");
    var isStriped = found.number("allocated_storage").orElse(0) >= STRIPED_GIB;
    var defaults = new HashMap<String, Object>();
    defaults.put("storage_type", found.wasMadeByChandler() ? "gp3" : "gp2");
    defaults.put("iops", isGp3 ? (isStriped ? 12_000 : 3_000) : 0);
    defaults.put("storage_throughput", isGp3 ? (isStriped ? 500 : 125) : 0);
    defaults.put("port", found.text("engine").orElse("").equals("mysql") ? 3306 : 5432);
    defaults.put("ca_cert_identifier", "rds-ca-rsa2048-g1");
    defaults.put("engine_lifecycle_support", "open-source-rds-extended-support");
    defaults.put("network_type", "IPV4");
    defaults.put("database_insights_mode", "standard");
    defaults.put("performance_insights_enabled", false);
    defaults.put("performance_insights_retention_period", 7);
    defaults.put("dedicated_log_volume", false);
    return defaults;
  }
}
