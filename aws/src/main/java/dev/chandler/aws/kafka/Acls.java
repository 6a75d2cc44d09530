package dev.chandler.aws.kafka;

import static java.util.stream.Collectors.toSet;

import dev.chandler.api.KafkaUserSpec;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;

/** The ACLs that users are to have. */
final class Acls {
  /**
   * Matches the ACLs on literal names, among which are the default-deny ACLs and the brokers'.
   * Users' ACLs are on prefixes.
   */
  static final AclBindingFilter LITERAL =
      new AclBindingFilter(
          new ResourcePatternFilter(ResourceType.ANY, null, PatternType.LITERAL),
          AccessControlEntryFilter.ANY);

  private Acls() {}

  /**
   * The default-deny ACLs. MSK lets anyone use a resource that has no ACL. These ACLs cover every
   * resource, so other users get only what they are granted.
   */
  static Set<AclBinding> fence() {
    return Map.of(
            ResourceType.CLUSTER,
            "kafka-cluster",
            ResourceType.TOPIC,
            "*",
            ResourceType.GROUP,
            "*",
            ResourceType.TRANSACTIONAL_ID,
            "*")
        .entrySet()
        .stream()
        .map(
            it ->
                allow(
                    ClusterOutputs.ADMIN,
                    new ResourcePattern(it.getKey(), it.getValue(), PatternType.LITERAL),
                    AclOperation.ALL))
        .collect(toSet());
  }

  /**
   * The name that the brokers have in their certificates: a literal star in place of each one's own
   * label.
   */
  private static String brokersName(ClusterOutputs cluster) {
    return "CN=*" + cluster.address(ClusterOutputs.SCRAM).replaceFirst("^[^.]*([^:]*):.*", "$1");
  }

  /**
   * The ACLs with which the brokers replicate. Versions of MSK's guide disagree on whether brokers
   * are exempt from the default-deny ACLs, so they get these in case they are not.
   */
  static Set<AclBinding> ofBrokers(ClusterOutputs cluster) {
    var name = brokersName(cluster);
    return Set.of(
        allow(
            name,
            new ResourcePattern(ResourceType.CLUSTER, "kafka-cluster", PatternType.LITERAL),
            AclOperation.CLUSTER_ACTION),
        allow(
            name,
            new ResourcePattern(ResourceType.TOPIC, "*", PatternType.LITERAL),
            AclOperation.READ),
        allow(
            name,
            new ResourcePattern(ResourceType.GROUP, "*", PatternType.LITERAL),
            AclOperation.READ));
  }

  /** The ACLs for a user's spec. Read and Write each imply Describe. */
  static Set<AclBinding> of(KafkaUserSpec spec, String username) {
    var acls = new HashSet<AclBinding>();
    var groups = new HashSet<>(spec.groups());
    for (var topics : spec.topics()) {
      var topic = prefixed(ResourceType.TOPIC, topics.prefix());
      acls.add(allow(username, topic, AclOperation.DESCRIBE_CONFIGS));
      if (topics.level().reads()) {
        acls.add(allow(username, topic, AclOperation.READ));
        if (spec.groups().isEmpty()) {
          groups.add(topics.prefix());
        }
      }
      if (topics.level().writes()) {
        acls.add(allow(username, topic, AclOperation.WRITE));
        acls.add(allow(username, topic, AclOperation.CREATE));
        acls.add(
            allow(
                username,
                prefixed(ResourceType.TRANSACTIONAL_ID, topics.prefix()),
                AclOperation.WRITE));
      }
    }
    groups.forEach(
        group -> acls.add(allow(username, prefixed(ResourceType.GROUP, group), AclOperation.READ)));
    return acls;
  }

  /** Matches this user's Allow ACLs. A Deny ACL was added by someone else, and stays. */
  static AclBindingFilter allowing(String username) {
    return filter(username, AclPermissionType.ALLOW);
  }

  static AclBindingFilter denying(String username) {
    return filter(username, AclPermissionType.DENY);
  }

  private static AclBindingFilter filter(String username, AclPermissionType permission) {
    return new AclBindingFilter(
        ResourcePatternFilter.ANY,
        new AccessControlEntryFilter("User:" + username, null, AclOperation.ANY, permission));
  }

  static List<Action> actions(Action.Verb verb, Set<AclBinding> acls) {
    return acls.stream()
        .map(
            it -> {
              var widens = denies(it) == (verb == Action.Verb.DELETE);
              return new Action(verb, describe(it), false, List.of())
                  .marked(Impact.onAccess(widens, !widens));
            })
        .sorted(Comparator.comparing(Action::resource))
        .toList();
  }

  private static boolean denies(AclBinding acl) {
    return acl.entry().permissionType() == AclPermissionType.DENY;
  }

  /**
   * The actions that report which prefixes get their first ACL. The first ACL on a name denies it
   * to every user who has no ACL for it.
   */
  static List<Action> closings(Set<AclBinding> added, Set<AclBinding> present) {
    return added.stream()
        .map(AclBinding::pattern)
        .filter(pattern -> present.stream().noneMatch(it -> covers(it.pattern(), pattern)))
        .map(it -> it.resourceType() + " " + it.name() + "*")
        .distinct()
        .sorted()
        .map(it -> new Action(Action.Verb.RESTRICT, it, false, List.of()))
        .toList();
  }

  private static boolean covers(ResourcePattern wide, ResourcePattern prefix) {
    return wide.resourceType() == prefix.resourceType()
        && (wide.patternType() == PatternType.PREFIXED
            ? prefix.name().startsWith(wide.name())
            : wide.name().equals("*"));
  }

  static List<String> describe(Set<AclBinding> acls) {
    return acls.stream().map(Acls::describe).sorted().toList();
  }

  private static String describe(AclBinding acl) {
    return "%sACL %s %s %s %s%s"
        .formatted(
            denies(acl) ? "Deny " : "",
            acl.entry().principal(),
            acl.entry().operation(),
            acl.pattern().resourceType(),
            acl.pattern().name(),
            acl.pattern().patternType() == PatternType.PREFIXED ? "*" : "");
  }

  private static ResourcePattern prefixed(ResourceType type, String prefix) {
    return new ResourcePattern(type, prefix, PatternType.PREFIXED);
  }

  private static AclBinding allow(
      String username, ResourcePattern pattern, AclOperation operation) {
    return new AclBinding(
        pattern,
        new AccessControlEntry("User:" + username, "*", operation, AclPermissionType.ALLOW));
  }
}
