package dev.chandler.manifests.names;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.manifests.KindType;
import java.util.List;
import java.util.Map;

/**
 * A field of one of Chandler's kinds that holds another object's name.
 *
 * @param target the other object's kind, or {@link #IN_TEXT}
 */
public record NameField(FieldPattern pattern, String target) {
  /** The field has the kind in front of the name, as in {@code resource/main-key}. */
  public static final String IN_TEXT = "kind/name";

  static final String PRESET = "Preset";

  /**
   * Each applies to every kind that has such a field. {@code NameFieldTest} finds a missing one.
   */
  private static final List<Map.Entry<String, String>> ALL =
      List.of(
          entry("spec.access.[].bucket", "Bucket"),
          entry("spec.access.[].database", "LogicalDatabase"),
          entry("spec.access.[].kafkaCluster", "KafkaCluster"),
          entry("spec.access.[].queue", "Queue"),
          entry("spec.access.[].resource", "Resource"),
          entry("spec.access.[].topic", "Topic"),
          entry("spec.accessLogs.bucket", "Bucket"),
          entry("spec.account", "Account"),
          entry("spec.chart.credentials", "Secret"),
          entry("spec.cloneOf", "LogicalDatabase"),
          entry("spec.database", "LogicalDatabase"),
          entry("spec.databricks", "Secret"),
          entry("spec.deadLetter.queue", "Queue"),
          entry("spec.dependsOn.[]", "Addon"),
          entry("spec.git.secret", "Secret"),
          entry("spec.inputsFrom.*", IN_TEXT),
          entry("spec.kafkaCluster", "KafkaCluster"),
          entry("spec.kmsKey", IN_TEXT),
          entry("spec.lakehouse", "Lakehouse"),
          entry("spec.module.credentialsSecret", "Secret"),
          entry("spec.module.logins.*", "Secret"),
          entry("spec.passwordSecret", "Secret"),
          entry("spec.preset", PRESET),
          entry("spec.providers.[].aliases.*.secretSettings.*.name", "Secret"),
          entry("spec.providers.[].credentialsSecret", "Secret"),
          entry("spec.providers.[].secretSettings.*.name", "Secret"),
          entry("spec.recipe", "Recipe"),
          entry("spec.replicaOf", "Database"),
          entry("spec.replication.bucket", "Bucket"),
          entry("spec.restore.from", "Database"),
          entry("spec.role.access.[].bucket", "Bucket"),
          entry("spec.role.access.[].database", "LogicalDatabase"),
          entry("spec.role.access.[].kafkaCluster", "KafkaCluster"),
          entry("spec.role.access.[].queue", "Queue"),
          entry("spec.role.access.[].resource", "Resource"),
          entry("spec.role.access.[].topic", "Topic"),
          entry("spec.role.alsoFor.[].serviceAccount", "ServiceAccount"),
          entry("spec.secret.name", "Secret"),
          entry("spec.secretInputs.*.name", "Secret"),
          entry("spec.secretValues.*.name", "Secret"),
          entry("spec.server", "Database"),
          entry("spec.serverSecret", "Secret"),
          entry("spec.serviceAccount", "ServiceAccount"),
          entry("spec.serviceAccounts.[]", "ServiceAccount"),
          entry("spec.stateSecret.name", "Secret"),
          entry("spec.subscriptions.[].bucket", "Bucket"),
          entry("spec.subscriptions.[].topic", "Topic"),
          entry("spec.valuesFrom.[].configMap", "ConfigMap"),
          entry("spec.valuesFrom.[].secret", "Secret"));

  public static List<NameField> of(KindType<?, ?> kind) {
    JsonNode schema = kind.schema();
    return ALL.stream()
        .map(it -> new NameField(new FieldPattern(it.getKey()), it.getValue()))
        .filter(it -> it.pattern().isTextIn(schema))
        .toList();
  }

  /** Kustomize replaces only a whole value that is a name, and cannot look into a map. */
  public boolean kustomizeFollows() {
    return !target.equals(IN_TEXT) && !target.equals(PRESET) && !pattern.entersAMap();
  }
}
