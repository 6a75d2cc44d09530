package dev.chandler.importers.kinds.servers;

import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import java.util.Optional;

/** An {@code aws_msk_cluster} as a KafkaCluster. */
public final class KafkaClusterTranslator implements Translator {
  static final String KIND = "KafkaCluster";

  @Override
  public void draft(Drafts drafts) {
    for (var cluster : drafts.free("aws_msk_cluster")) {
      obstacle(new Attributes(cluster))
          .ifPresentOrElse(why -> drafts.leave(cluster, why), () -> translate(cluster, drafts));
    }
    drafts
        .free("aws_msk_serverless_cluster")
        .forEach(it -> drafts.leave(it, "is serverless, and a KafkaCluster has brokers"));
  }

  private static Optional<String> obstacle(Attributes found) {
    if (found.text("cluster_name").isEmpty()) {
      return Optional.of("has no cluster_name");
    }
    if (found.text(ClusterFields.BROKER_TYPE).orElse("").startsWith("express.")) {
      return Optional.of("has Express brokers, and a KafkaCluster has standard ones");
    }
    return Optional.of("admits only clients with certificates, which a KafkaCluster cannot say")
        .filter(
            _ -> ClusterFields.takesCertificates(found) && ClusterFields.logins(found).isEmpty());
  }

  private static void translate(Instance cluster, Drafts drafts) {
    var server = new ServerDraft(drafts.adopt(KIND, cluster, cluster.text("cluster_name")));
    new ClusterFields(server, drafts.estate()).write();
    takeScramParts(server, drafts);
    listWeaknesses(server);
  }

  /**
   * An association lists all of a cluster's users, so in the old configuration it would remove any
   * that Chandler adds. The key under Chandler's alias is the one that those would get.
   */
  private static void takeScramParts(ServerDraft server, Drafts drafts) {
    var draft = server.draft();
    var cluster = draft.main();
    var estate = drafts.estate();
    for (var all : estate.where("aws_msk_scram_secret_association", "cluster_arn", cluster.arn())) {
      draft.take(all);
      draft.remark(
          Remark.Kind.OMISSION,
          all,
          "is released, since it would remove the users that Chandler adds. Its users keep their logins");
    }
    var alias = "alias/" + cluster.text("cluster_name") + "-msk-scram";
    estate.where("aws_kms_alias", "name", alias).stream()
        .filter(server.found()::isBeside)
        .forEach(
            it -> {
              draft.take(it);
              estate.where("aws_kms_key", "id", it.text("target_key_id")).forEach(draft::take);
              estate.where("aws_kms_key", "arn", it.text("target_key_id")).forEach(draft::take);
            });
    ScramLogin.of(cluster, estate).stream()
        .filter(ScramLogin::isChandlersAdministrator)
        .forEach(it -> it.parts().forEach(draft::take));
  }

  private static void listWeaknesses(ServerDraft server) {
    var found = server.found();
    var spec = server.draft().spec();
    server.tightenIf(
        !spec.path("transport").asText("TLS").equals("TLS"),
        "takes connections without TLS. Once its clients use TLS, set spec.transport to TLS");
    server.tightenIf(
        spec.path("authentication").valueStream().anyMatch(it -> it.asText().equals("None")),
        "admits clients that do not log in. Add IAM or SCRAM to spec.authentication, and remove None once all clients log in");
    server.tightenIf(
        found.isOff("encryption_info/0/encryption_in_transit/0/in_cluster"),
        "has no TLS between its brokers, and MSK cannot change that. Move its clients to a new KafkaCluster");
    server.tightenIf(
        found
            .text("broker_node_group_info/0/connectivity_info/0/public_access/0/type")
            .filter(it -> !it.equals("DISABLED"))
            .isPresent(),
        "has public addresses. No field sets that, so turn it off in AWS, and Chandler keeps it off");
    server.tightenIf(
        ClusterFields.logins(found).contains("SCRAM")
            && !found.wasMadeByChandler()
            && spec.at("/serverProperties/allow.everyone.if.no.acl.found").asBoolean(true),
        "may let every SCRAM user use any topic that has no ACL. Once each user has its topics, set spec.enforceAcls to true");
    server.tightenIf(
        !spec.path("logs").asBoolean(true)
            && !found.isOn(ClusterFields.LOGS + "s3/0/enabled")
            && !found.isOn(ClusterFields.LOGS + "firehose/0/enabled"),
        "keeps no broker logs. Set spec.logs to true");
  }

  @Override
  public void link(Draft draft, Drafts drafts) {
    new ServerDraft(draft).linkKey(drafts);
  }
}
