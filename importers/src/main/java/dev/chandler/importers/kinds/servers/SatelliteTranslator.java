package dev.chandler.importers.kinds.servers;

import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Releases the groups, configurations and roles that only moving servers use. An adopted server
 * keeps them as they are. One that anything else refers to stays in the old configuration. This
 * runs after the servers' translators, and before any that takes roles.
 */
public final class SatelliteTranslator implements Translator {
  private static final Set<String> SERVERS = Set.of("Database", "Cache", "KafkaCluster");

  /**
   * One type of satellite.
   *
   * @param namedIn the attribute in which other resources give its name; empty if they give its id
   *     or ARN, in any attribute
   * @param partKey the attribute in which its parts give its id
   * @param partTypes the resources that only set something of it
   */
  private record Sort(String type, String namedIn, String partKey, List<String> partTypes) {
    Sort(String type, String namedIn) {
      this(type, namedIn, "", List.of());
    }

    List<Instance> partsOf(Instance satellite, Estate estate) {
      return partTypes.stream()
          .flatMap(it -> estate.where(it, partKey, satellite.text("id")).stream())
          .filter(it -> it.source().equals(satellite.source()))
          .toList();
    }
  }

  private static final List<Sort> SORTS =
      List.of(
          new Sort("aws_db_subnet_group", "db_subnet_group_name"),
          new Sort("aws_db_parameter_group", "parameter_group_name"),
          new Sort("aws_db_option_group", "option_group_name"),
          new Sort("aws_elasticache_subnet_group", "subnet_group_name"),
          new Sort("aws_elasticache_parameter_group", "parameter_group_name"),
          new Sort("aws_msk_configuration", ""),
          new Sort(
              "aws_security_group",
              "",
              "security_group_id",
              List.of(
                  "aws_security_group_rule",
                  "aws_vpc_security_group_ingress_rule",
                  "aws_vpc_security_group_egress_rule")),
          new Sort(
              "aws_iam_role",
              "",
              "role",
              List.of("aws_iam_role_policy_attachment", "aws_iam_role_policy")));

  @Override
  public void draft(Drafts drafts) {
    var servers = new HashMap<String, Draft>();
    drafts.all().stream()
        .filter(it -> SERVERS.contains(it.kind()))
        .forEach(server -> server.taken().forEach(it -> servers.put(it.place(), server)));
    if (servers.isEmpty()) {
      return;
    }
    var mentions = new Mentions(drafts.estate());
    for (var sort : SORTS) {
      for (var satellite : drafts.free(sort.type())) {
        var parts = sort.partsOf(satellite, drafts.estate());
        var users =
            (sort.namedIn().isEmpty()
                    ? mentions.ofIdOrArn(satellite)
                    : mentions.ofName(satellite, sort.namedIn()))
                .filter(it -> parts.stream().noneMatch(part -> part.place().equals(it.place())))
                .toList();
        settle(satellite, parts, users, servers, drafts);
      }
    }
  }

  private static void settle(
      Instance satellite,
      List<Instance> parts,
      List<Instance> users,
      Map<String, Draft> servers,
      Drafts drafts) {
    var server =
        users.stream().flatMap(it -> Stream.ofNullable(servers.get(it.place()))).findFirst();
    var other = users.stream().filter(it -> !servers.containsKey(it.place())).findFirst();
    if (server.isEmpty()) {
      return;
    }
    if (other.isPresent()) {
      drafts.leave(satellite, "is also used by " + other.get().address());
      parts.forEach(it -> drafts.leave(it, "is part of " + satellite.address() + ", which stays"));
      return;
    }
    server.get().take(satellite);
    parts.forEach(server.get()::take);
    server
        .get()
        .remark(
            Remark.Kind.OMISSION,
            satellite,
            "is released, and stays as it is in AWS. "
                + server.get()
                + " goes on using it, but neither changes nor deletes it");
  }
}
