package dev.chandler.sandbox.msk;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Associates secrets with a cluster as its SCRAM users. Only the secrets' ARNs are stored here. */
record ScramSecrets(Moto moto, Clusters clusters) {
  private static final int MOST_IN_A_CALL = 10;

  /** A rejected secret. It is listed in the reply, and does not fail the whole call. */
  private record Unprocessed(String secretArn, String errorCode, String errorMessage) {
    Unprocessed(String secretArn, String errorMessage) {
      this(secretArn, "InvalidSecretArn", errorMessage);
    }
  }

  JsonNode associate(Scope scope, JsonNode input) throws IOException {
    var cluster = clusters.get(scope, input);
    cluster.requireActive();
    Errors.require(Security.of(cluster).scram(), "The cluster does not have SASL/SCRAM turned on.");
    var unprocessed = new ArrayList<Unprocessed>();
    for (var arn : batch(input)) {
      objection(cluster, arn)
          .ifPresentOrElse(
              why -> unprocessed.add(new Unprocessed(arn, why)), () -> cluster.secrets().add(arn));
    }
    return save(cluster, unprocessed);
  }

  JsonNode disassociate(Scope scope, JsonNode input) {
    var cluster = clusters.get(scope, input);
    cluster.requireActive();
    var unprocessed = new ArrayList<Unprocessed>();
    for (var arn : batch(input)) {
      if (!cluster.secrets().remove(arn)) {
        unprocessed.add(new Unprocessed(arn, "The provided secret ARN is invalid."));
      }
    }
    return save(cluster, unprocessed);
  }

  JsonNode list(Scope scope, JsonNode input) {
    return Page.byNextToken(input, "SecretArnList", clusters.get(scope, input).secrets());
  }

  /** Returns the password that the user's secret currently holds. */
  Optional<String> password(Cluster cluster, String user) throws IOException {
    for (var arn : cluster.secrets()) {
      var login = login(cluster, arn).filter(it -> it.path("username").asText().equals(user));
      if (login.isPresent()) {
        return Optional.of(login.get().path("password").asText());
      }
    }
    return Optional.empty();
  }

  private static List<String> batch(JsonNode input) {
    var arns = Trees.strings(input.path("SecretArnList"));
    Errors.require(
        !arns.isEmpty() && arns.size() <= MOST_IN_A_CALL,
        "Specify from 1 to " + MOST_IN_A_CALL + " secrets.");
    return arns;
  }

  private JsonNode save(Cluster cluster, List<Unprocessed> unprocessed) {
    clusters.put(cluster);
    return Trees.of(Map.of("ClusterArn", cluster.arn(), "UnprocessedScramSecrets", unprocessed));
  }

  private Optional<String> objection(Cluster cluster, String arn) throws IOException {
    if (cluster.secrets().contains(arn)) {
      return Optional.of(
          "The provided secret is already associated with this cluster. To update the association, first disassociate the secret.");
    }
    var neighbours = new ReferencedResources(moto, cluster.scope());
    var secret = neighbours.secret(arn).orElse(null);
    if (secret == null) {
      return Optional.of("Amazon MSK wasn't able to access the provided secret.");
    }
    if (!secret.path("Name").asText().startsWith("AmazonMSK_")) {
      return Optional.of(
          "The provided secret arn cannot be used with Amazon MSK. Secret names must have the prefix 'AmazonMSK_'");
    }
    var key = secret.path("KmsKeyId").asText("");
    if (key.isEmpty() || key.contains("alias/") || neighbours.usableKey(key).isEmpty()) {
      return Optional.of(
          "The provided secret must be encrypted with a customer managed KMS key, named by its ID or ARN.");
    }
    return login(cluster, arn).isEmpty()
        ? Optional.of("The provided secret has an invalid schema.")
        : Optional.empty();
  }

  private Optional<ObjectNode> login(Cluster cluster, String arn) throws IOException {
    return new ReferencedResources(moto, cluster.scope())
        .secretText(arn)
        .map(Request::objectIn)
        .filter(
            it ->
                !it.path("username").asText("").isEmpty()
                    && !it.path("password").asText("").isEmpty());
  }
}
