package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import dev.chandler.core.Impact;
import dev.chandler.core.Review.Detail;
import dev.chandler.core.Review.Line;
import dev.chandler.core.Review.Sign;
import dev.chandler.tofu.PlannedResource;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reviews a security group's rules, peer by peer, whether they are blocks of the group or resources
 * of their own.
 *
 * @param isOfNewGroup whether the plan also creates the group. Every server has one for its
 *     clients, so a new group is marked only for the addresses that it lets in.
 */
record GroupRules(PlannedResource resource, boolean isOfNewGroup) {
  private static final String INGRESS = "ingress";
  private static final String EVERY_PROTOCOL = "all";
  private static final String UNKNOWN = "(known after apply)";
  private static final List<String> ADDRESSES =
      List.of(
          "cidr_blocks",
          "ipv6_cidr_blocks",
          "prefix_list_ids",
          "cidr_ipv4",
          "cidr_ipv6",
          "prefix_list_id");
  private static final List<String> GROUPS =
      List.of("security_groups", "source_security_group_id", "referenced_security_group_id");

  private record Rule(
      String direction,
      String protocol,
      int from,
      int to,
      String peer,
      boolean isOfAddresses,
      String description) {

    boolean covers(Rule other) {
      return direction.equals(other.direction)
          && (protocol.equals(EVERY_PROTOCOL)
              || (protocol.equals(other.protocol) && from <= other.from && to >= other.to))
          && !peer.equals(UNKNOWN)
          && (peer.equals(other.peer) || contains(peer, other.peer));
    }

    @Override
    public String toString() {
      var ports = from == to ? " " + from : " " + from + "-" + to;
      return (protocol.equals(EVERY_PROTOCOL) ? "all traffic" : protocol + ports)
          + (direction.equals(INGRESS) ? " from " : " to ")
          + peer
          + (description.isEmpty() ? "" : ": " + description);
    }
  }

  Stream<Detail> details() {
    if (resource.type().matches("aws_(default_)?security_group")) {
      return Stream.of(INGRESS, "egress")
          .filter(it -> !resource.isComputed(it))
          .flatMap(it -> detail(it, blocks(it, resource.before()), blocks(it, resource.after())));
    }
    return resource.type().matches("aws_(vpc_)?security_group_(ingress_|egress_)?rule")
        ? detail("rule", alone(resource.before()), alone(resource.after()))
        : Stream.empty();
  }

  private Stream<Detail> detail(String field, List<Rule> before, List<Rule> after) {
    var lines = new ArrayList<Line>();
    for (var rule : before.stream().filter(it -> !after.contains(it)).toList()) {
      var closes = after.stream().noneMatch(it -> it.covers(rule));
      lines.add(new Line(Sign.REMOVED, rule.toString(), Impact.onAccess(false, closes)));
    }
    for (var rule : after.stream().filter(it -> !before.contains(it)).toList()) {
      var opens =
          isOfNewGroup
              ? rule.isOfAddresses() && rule.direction().equals(INGRESS)
              : before.stream().noneMatch(it -> it.covers(rule));
      lines.add(new Line(Sign.ADDED, rule.toString(), Impact.onAccess(opens, false)));
    }
    if (resource.unknown().contains(field)) {
      lines.add(new Line(Sign.ADDED, "rules that are known only after apply", Impact.EITHER_WAY));
    }
    return lines.isEmpty() ? Stream.empty() : Stream.of(new Detail(field, Set.of(), lines));
  }

  private List<Rule> blocks(String direction, JsonNode group) {
    return group
        .path(direction)
        .valueStream()
        .flatMap(it -> rules(direction, it, direction + "."))
        .toList();
  }

  private List<Rule> alone(JsonNode rule) {
    var direction =
        rule.path("type").asText(resource.type().contains(INGRESS) ? INGRESS : "egress");
    return rule.isObject() ? rules(direction, rule, "").toList() : List.of();
  }

  /** One rule for each peer. The prefix leads from the resource to the rule's arguments. */
  private Stream<Rule> rules(String direction, JsonNode rule, String prefix) {
    var protocol = rule.path("protocol").asText(rule.path("ip_protocol").asText(UNKNOWN));
    return Stream.of(ADDRESSES, GROUPS, List.of("self"))
        .flatMap(List::stream)
        .flatMap(
            name ->
                peers(name, rule.path(name), resource.unknown().contains(prefix + name))
                    .map(
                        peer ->
                            new Rule(
                                direction,
                                protocol.equals("-1") ? EVERY_PROTOCOL : protocol,
                                rule.path("from_port").asInt(0),
                                rule.path("to_port").asInt(65_535),
                                peer,
                                ADDRESSES.contains(name),
                                rule.path("description").asText(""))));
  }

  /** A plan leaves out a value that it does not know, and has null for such an item of a list. */
  private static Stream<String> peers(String name, JsonNode value, boolean mayBeUnknown) {
    if (name.equals("self")) {
      return Stream.of("the group itself").filter(_ -> value.asBoolean());
    }
    return value.isArray()
        ? value.valueStream().map(it -> it.asText(UNKNOWN))
        : Stream.of(value.asText(value.isMissingNode() && mayBeUnknown ? UNKNOWN : ""))
            .filter(it -> !it.isEmpty());
  }

  /** Whether both are CIDR blocks, and the first has all the addresses of the second. */
  private static boolean contains(String wide, String narrow) {
    var one = wide.split("/", -1);
    var other = narrow.split("/", -1);
    if (Stream.of(one, other)
        .anyMatch(
            it ->
                it.length != 2
                    || !InetAddresses.isInetAddress(it[0])
                    || !it[1].matches("\\d{1,3}"))) {
      return false;
    }
    var first = InetAddresses.forString(one[0]).getAddress();
    var second = InetAddresses.forString(other[0]).getAddress();
    int length = Integer.parseInt(one[1]);
    return first.length == second.length
        && length <= Integer.parseInt(other[1])
        && new BigInteger(1, first).xor(new BigInteger(1, second)).bitLength()
            <= first.length * Byte.SIZE - length;
  }
}
