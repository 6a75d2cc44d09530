package dev.chandler.aws;

import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.ec2.model.Filter;

/**
 * The security group of one cache, database or cluster. It admits the client security groups, and
 * has no egress rule.
 */
public final class SecurityGroup {
  private SecurityGroup() {}

  /**
   * Builds the group. Its name starts with the kind, since EC2 refuses a name that starts with
   * {@code sg-}.
   */
  public static Resource of(Placement place, String kind, Collection<Integer> ports) {
    var network = place.network();
    var name = kind + "-" + place.name();
    var rules =
        ports.stream()
            .sorted()
            .map(
                port ->
                    Block.of("description", "Clients")
                        .and("protocol", "tcp")
                        .and("from_port", port)
                        .and("to_port", port)
                        .and("security_groups", network.clientSecurityGroupIds())
                        .and("self", false)
                        // In JSON a rule is an object, which needs all its attributes.
                        .plus(
                            new Block(
                                Map.of(
                                    "cidr_blocks",
                                    List.of(),
                                    "ipv6_cidr_blocks",
                                    List.of(),
                                    "prefix_list_ids",
                                    List.of()))))
            .toList();
    var arguments =
        Block.of("description", "Admits the clients of " + name)
            .and("ingress", rules)
            .plus(new Block(Map.of("egress", List.of())));
    return named(place, name, network.vpcId(), arguments);
  }

  /** Builds a security group with any description and rules. */
  public static Resource named(Placement place, String name, String vpcId, Block rules) {
    var arguments = place.tagged().and("name", name).and("vpc_id", vpcId).plus(rules);
    return new Resource("aws_security_group", "this", arguments)
        .foundBy(
            new NamedLookup(
                place,
                name,
                "name",
                aws ->
                    aws
                        .ec2(place.connection())
                        .describeSecurityGroups(
                            request ->
                                request.filters(
                                    filter("group-name", name), filter("vpc-id", vpcId)))
                        .securityGroups()
                        .stream()
                        .findFirst()
                        .flatMap(
                            group ->
                                NamedLookup.Seen.of(
                                    group.groupId(),
                                    group.tags(),
                                    it -> it.key(),
                                    it -> it.value()))));
  }

  private static Filter filter(String name, String value) {
    return Filter.builder().name(name).values(value).build();
  }
}
