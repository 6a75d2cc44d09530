package dev.chandler.sandbox.elasticache;

import static dev.chandler.sandbox.elasticache.ResourceType.SUBNET_GROUP;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.wire.Refused;
import java.util.Locale;

/** The types of ElastiCache resource that have names and tags. */
enum ResourceType {
  GROUP("replicationgroup", "ReplicationGroupId", "ReplicationGroup", 40),
  MEMBER("cluster", "CacheClusterId", "CacheCluster", 50),
  PARAMETER_GROUP("parametergroup", "CacheParameterGroupName", "CacheParameterGroup", 255),
  SUBNET_GROUP("subnetgroup", "CacheSubnetGroupName", "CacheSubnetGroup", 255),
  SNAPSHOT("snapshot", "SnapshotName", "Snapshot", 255);

  private final String inArn;
  private final String member;
  private final String noun;
  private final int longestName;

  ResourceType(String inArn, String member, String noun, int longestName) {
    this.inArn = inArn;
    this.member = member;
    this.noun = noun;
    this.longestName = longestName;
  }

  String arn(Scope scope, String name) {
    return scope.arn("elasticache", inArn + ":" + name);
  }

  /** Returns the name that a call gives for this type, in lower case, or "" if it gives none. */
  String nameIn(JsonNode input) {
    return input.path(member).asText().toLowerCase(Locale.ROOT);
  }

  String checkNew(String name) {
    var start = this == SUBNET_GROUP ? "[a-z0-9]" : "[a-z]";
    if (name.length() > longestName || !name.matches(start + "(-?[a-z0-9])*")) {
      throw Refusals.invalid(
          ("The %s must be at most %d letters, digits and hyphens. It must begin with a letter, and"
                  + " must not end with a hyphen or contain two consecutive hyphens.")
              .formatted(member, longestName));
    }
    return name;
  }

  Refused notFound(Api api, String name) {
    return api.error(noun + "NotFoundFault", noun + " " + name + " not found.");
  }

  Refused alreadyExists(Api api, String name) {
    return api.error(noun + "AlreadyExistsFault", noun + " " + name + " already exists.");
  }
}
