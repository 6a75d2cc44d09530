package dev.chandler.importers.qontract;

import com.google.common.base.CaseFormat;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the attribute that a translator's message is about, since a remark names only a resource.
 * The message names a field of the spec, or the setting in words.
 */
record Subject(String message) {
  private static final Pattern WORD =
      Pattern.compile("(?:spec[.]overrides[.]|spec[.]|\\bits |\\ban |\\bthe )(\\w+)");

  /** How attributes start, for the words that they do not start with. */
  private static final Map<String, String> ATTRIBUTES =
      Map.of(
          "storageGiB", "allocated_storage|broker_node",
          "instanceType", "broker_node",
          "brokers", "number_of_broker",
          "version", "kafka_version",
          "backupRetentionDays", "(backup|snapshot)_retention",
          "retentionSeconds", "message_retention",
          "policy", "(inline_)?policy",
          "kmsKeyArn", "kms",
          "trust", "assume_role",
          "ACL", "acl");

  Optional<Field> among(Map<String, Field> origins) {
    return WORD.matcher(message)
        .results()
        .map(it -> it.group(1))
        .map(
            it ->
                ATTRIBUTES.getOrDefault(
                    it, CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, it)))
        .flatMap(start -> originsOf(start, origins))
        .filter(Field::isPresent)
        .findFirst();
  }

  /** An attribute of exactly that name comes first. */
  private static Stream<Field> originsOf(String start, Map<String, Field> origins) {
    return origins.entrySet().stream()
        .filter(it -> it.getKey().matches("(" + start + ")(_.*|s)?"))
        .sorted(Comparator.comparingInt(it -> it.getKey().length()))
        .map(Map.Entry::getValue);
  }
}
