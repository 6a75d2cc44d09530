package dev.chandler.sandbox.elasticache;

import dev.chandler.sandbox.api.Scope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A replication group.
 *
 * @param wanted differs from {@code running} while a change waits for the maintenance window
 */
record Group(
    Fixed fixed,
    Setup running,
    Setup wanted,
    Options options,
    NodeLayout layout,
    Tokens tokens,
    Phase phase) {

  /**
   * The settings that are fixed when a group is created.
   *
   * @param host the host of the primary endpoint, or of the configuration endpoint in cluster mode
   */
  record Fixed(
      Scope scope,
      String name,
      Instant created,
      String subnetGroup,
      boolean clusterMode,
      boolean tls,
      boolean encryptedAtRest,
      @Nullable String kmsKeyId,
      String host,
      String readerHost,
      int port) {}

  /** A node, which the API calls a cache cluster. */
  record Member(String id, String shard, String zone, boolean primary) {}

  Group {
    if (fixed.clusterMode && !options.automaticFailover()) {
      throw Refusals.invalid("Automatic failover must be enabled in cluster mode");
    }
    if (layout.replicas() == 0
        && (options.multiAz() || (options.automaticFailover() && !fixed.clusterMode))) {
      throw Refusals.contradictory("Automatic failover and Multi-AZ need at least one replica");
    }
  }

  String name() {
    return fixed.name;
  }

  Scope scope() {
    return fixed.scope;
  }

  String arn() {
    return ResourceType.GROUP.arn(scope(), name());
  }

  List<Member> members() {
    var members = new ArrayList<Member>();
    for (var shard : layout.shards()) {
      var prefix = fixed.clusterMode ? name() + "-" + shard : name();
      for (int i = 0; i <= layout.replicas(); i++) {
        members.add(
            new Member("%s-%03d".formatted(prefix, i + 1), shard, layout.zones().get(i), i == 0));
      }
    }
    return members;
  }

  boolean hasMember(String id) {
    return members().stream().anyMatch(member -> member.id.equals(id));
  }

  boolean needs(String parameterGroup) {
    return running.parameterGroup().equals(parameterGroup)
        || wanted.parameterGroup().equals(parameterGroup);
  }

  Group withPendingApplied(Instant now) {
    return new Group(fixed, wanted, wanted, options, layout, tokens.apply(now), phase);
  }

  Group with(NodeLayout next) {
    return new Group(fixed, running, wanted, options, next, tokens, phase);
  }

  Group with(Phase next) {
    return new Group(
        fixed,
        running,
        wanted,
        options,
        layout,
        next.isAvailable() ? tokens.settle() : tokens,
        next);
  }
}
