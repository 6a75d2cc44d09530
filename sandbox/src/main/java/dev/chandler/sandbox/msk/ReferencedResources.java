package dev.chandler.sandbox.msk;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.kms.KmsKeys;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.MotoJson;
import java.io.IOException;
import java.util.Optional;

/** Reads from moto the keys, secrets and log groups that a cluster refers to. */
record ReferencedResources(Moto moto, Scope scope) {
  /** Returns a KMS key's metadata, if the key exists and is enabled. */
  Optional<JsonNode> usableKey(String id) throws IOException {
    return new KmsKeys(moto, scope.account(), scope.region())
        .api()
        .find("DescribeKey", Trees.object().put("KeyId", id))
        .map(it -> it.path("KeyMetadata"))
        .filter(it -> it.path("KeyState").asText().equals("Enabled"));
  }

  Optional<ObjectNode> secret(String arn) throws IOException {
    return readSecret("DescribeSecret", arn)
        .filter(it -> it.path("ARN").asText().equals(arn) && !it.hasNonNull("DeletedDate"));
  }

  Optional<String> secretText(String arn) throws IOException {
    return readSecret("GetSecretValue", arn).map(it -> it.path("SecretString").asText());
  }

  boolean hasLogGroup(String name) throws IOException {
    // Log groups are listed in name order, so an exact match comes first.
    return service("logs", "Logs_20140328")
        .find("DescribeLogGroups", Trees.object().put("logGroupNamePrefix", name))
        .filter(it -> it.at("/logGroups/0/logGroupName").asText().equals(name))
        .isPresent();
  }

  private Optional<ObjectNode> readSecret(String action, String arn) throws IOException {
    return service("secretsmanager", "secretsmanager")
        .find(action, Trees.object().put("SecretId", arn));
  }

  private MotoJson service(String name, String target) {
    return new MotoJson(moto, name, target, scope.account(), scope.region());
  }
}
