package dev.chandler.sandbox.eks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.api.Tags;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Iam;
import dev.chandler.sandbox.wire.Refused;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The Pod Identity associations of both clusters. The caller must hold the lock. */
final class Associations {
  private static final int MOST_IN_A_CLUSTER = 5000;
  private static final String LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

  private final Store<Association> store;
  private final Tags tags;
  private final Iam iam;
  private final InstantSource clock;

  Associations(Path folder, Tags tags, Iam iam, InstantSource clock) {
    this.store = new Store<>(folder, Association.class);
    this.tags = tags;
    this.iam = iam;
    this.clock = clock;
  }

  Association create(Cluster cluster, JsonNode input) throws IOException {
    var namespace = input.path("namespace").asText();
    var serviceAccount = input.path("serviceAccount").asText();
    var token = input.path("clientRequestToken").asText();
    require(
        namespace.length() <= 63 && namespace.matches(LABEL), "The namespace's name is not valid.");
    require(
        serviceAccount.length() <= 253 && serviceAccount.matches(LABEL + "(\\." + LABEL + ")*"),
        "The service account's name is not valid.");
    var role = checkedRole(input, "");
    var existing = list(cluster, namespace, serviceAccount).stream().findFirst().orElse(null);
    if (existing != null) {
      if (!token.isEmpty() && token.equals(existing.clientRequestToken())) {
        return existing;
      }
      throw new Refused(
          409, "ResourceInUseException", "Association already exists: " + existing.associationId());
    }
    if (list(cluster, "", "").size() >= MOST_IN_A_CLUSTER) {
      throw new Refused(
          400, "ResourceLimitExceededException", "The cluster has too many associations.");
    }
    var id = "a-" + UUID.randomUUID().toString().replace("-", "").substring(0, 17);
    var untagged = input.path("disableSessionTags").asBoolean();
    var now = clock.instant();
    var made =
        new Association(
            cluster.name(), id, namespace, serviceAccount, role, untagged, token, now, now);
    tags.add(Cluster.SCOPE, made.arn(), input.path("tags"));
    store.put(Cluster.SCOPE, id, made);
    return made;
  }

  Association update(Association old, JsonNode input) throws IOException {
    var changed =
        new Association(
            old.clusterName(),
            old.associationId(),
            old.namespace(),
            old.serviceAccount(),
            checkedRole(input, old.roleArn()),
            input.path("disableSessionTags").asBoolean(old.disableSessionTags()),
            old.clientRequestToken(),
            old.createdAt(),
            clock.instant());
    store.put(Cluster.SCOPE, old.associationId(), changed);
    return changed;
  }

  void delete(Association association) {
    store.remove(Cluster.SCOPE, association.associationId());
    tags.forget(Cluster.SCOPE, association.arn());
  }

  Optional<Association> find(String id) {
    return store.find(Cluster.SCOPE, id);
  }

  Association get(Cluster cluster, String id) {
    return find(id)
        .filter(it -> it.clusterName().equals(cluster.name()))
        .orElseThrow(
            () -> new Refused(404, "ResourceNotFoundException", "Association not found: " + id));
  }

  /** Lists a cluster's associations. An empty namespace or service account matches any. */
  List<Association> list(Cluster cluster, String namespace, String serviceAccount) {
    return store.list(Cluster.SCOPE).stream()
        .filter(it -> it.clusterName().equals(cluster.name()))
        .filter(it -> namespace.isEmpty() || it.namespace().equals(namespace))
        .filter(it -> serviceAccount.isEmpty() || it.serviceAccount().equals(serviceAccount))
        .toList();
  }

  private String checkedRole(JsonNode input, String otherwise) throws IOException {
    require(
        input.path("targetRoleArn").asText().isEmpty() && input.path("policy").asText().isEmpty(),
        "The sandbox has neither target roles nor session policies.");
    var arn = input.path("roleArn").asText(otherwise);
    require(arn.matches("arn:aws:iam::\\d{12}:role/\\S+"), "The role's ARN is not valid.");
    if (!Caller.accountOf(arn).equals(Cluster.SCOPE.account())) {
      throw new Refused(403, "AccessDeniedException", "Cross-account pass role is not allowed.");
    }
    // The provider retries on this exact message, since a new role takes time to propagate.
    require(iam.hasRole(arn), "Role provided in the request does not exist.");
    for (var action : Eks.TRUSTED_ACTIONS) {
      require(
          iam.trustNames(arn, Eks.PRINCIPAL, action),
          "Trust policy of the role provided is invalid.");
    }
    return arn;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new Refused(400, "InvalidParameterException", otherwise);
    }
  }
}
