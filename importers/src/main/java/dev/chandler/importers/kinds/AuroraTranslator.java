package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;

/**
 * Aurora clusters, as Resources of the Recipe {@code aurora-cluster}. The version is left out,
 * since stating only the major one would have the provider modify the cluster.
 */
final class AuroraTranslator implements Translator {

  @Override
  public void draft(Drafts drafts) {
    for (var cluster : drafts.free("aws_rds_cluster")) {
      if (cluster.text("engine").matches("(aurora.*)?")) {
        BuiltInDraft.adopt(drafts, "aurora-cluster", cluster, cluster.text("cluster_identifier"))
            .ifPresent(AuroraTranslator::describe);
      } else {
        drafts.leave(
            cluster, "is a Multi-AZ cluster, and the Recipe aurora-cluster takes only Aurora");
      }
    }
  }

  private static void describe(BuiltInDraft resource) {
    var cluster = resource.main();
    if (cluster.text("engine").equals("aurora-mysql")) {
      resource.input("engine", "mysql");
    }
    if (cluster.text("database_name").matches("[A-Za-z][A-Za-z0-9_]{0,62}")) {
      resource.input("database", cluster.get("database_name"), "app");
    }
    resource.input("backup_retention_days", cluster.get("backup_retention_period"), 7);
    var scaling = cluster.block("serverlessv2_scaling_configuration");
    if (scaling.path("min_capacity").asDouble() >= 0.5) {
      resource.input("min_capacity", scaling.path("min_capacity"), 0.5);
      resource.input("max_capacity", scaling.path("max_capacity"), 4);
    }
    resource.tightenIf(
        BuiltInDraft.isOff(cluster.get("deletion_protection")), "has no deletion protection");
    resource.tightenIf(
        BuiltInDraft.isOff(cluster.get("iam_database_authentication_enabled")),
        "takes no IAM logins, so an Identity's access gives none");
    resource.weakIf(
        BuiltInDraft.isOff(cluster.get("storage_encrypted")),
        "is not encrypted. Only a cluster that is restored from a snapshot can be");
    for (var instance : resource.satellites("aws_rds_cluster_instance", "cluster_identifier")) {
      resource.takeAsItIs(instance);
      if (instance.get("publicly_accessible").asBoolean()) {
        resource
            .draft()
            .remark(Remark.Kind.TIGHTEN, instance, "has a public address. Change that in RDS");
      }
    }
    resource.takeAsTheyAre("aws_rds_cluster_endpoint", "cluster_identifier");
    resource.takeAsTheyAre("aws_rds_cluster_role_association", "db_cluster_identifier");
    resource.needNetwork();
    resource.keepPassword(cluster.text("master_password"));
  }

  @Override
  public void link(Draft draft, Drafts drafts) {
    BuiltInDraft.linkKey(draft, drafts, draft.main().text("kms_key_id"));
  }
}
