package dev.chandler.operator.secrets;

import dev.chandler.api.Api;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * When a Secret's values last changed. Renewed credentials do not count, as in a {@link Checksum}.
 */
public final class LastChange {
  private static final String CHANGED_AT = Api.GROUP + "/changed-at";

  private LastChange() {}

  public static Instant of(Secret secret) {
    try {
      return Instant.parse(secret.getMetadata().getAnnotations().getOrDefault(CHANGED_AT, ""));
    } catch (DateTimeParseException notNoted) {
      return byTheApiServer(secret);
    }
  }

  /** The next version of a Secret, with the time of its last change. */
  static Secret noted(Secret existing, Secret next, Instant now) {
    var at = Checksum.steadyPart(existing).equals(Checksum.steadyPart(next)) ? of(existing) : now;
    return next.edit()
        .editMetadata()
        .addToAnnotations(CHANGED_AT, at.toString())
        .endMetadata()
        .build();
  }

  static Secret unnoted(Secret secret) {
    return secret.edit().editMetadata().removeFromAnnotations(CHANGED_AT).endMetadata().build();
  }

  /**
   * For a Secret that is new, or that an earlier release last wrote: the latest write by anyone who
   * has set its data. Of one that is renewed, that says nothing.
   */
  private static Instant byTheApiServer(Secret secret) {
    var writes =
        secret.getMetadata().getManagedFields().stream()
            .filter(_ -> Secrets.renewedKeys(secret).isEmpty())
            .filter(
                it ->
                    it.getFieldsV1() != null
                        && it.getFieldsV1().getAdditionalProperties().containsKey("f:data"))
            .map(ManagedFieldsEntry::getTime);
    return Stream.concat(Stream.ofNullable(secret.getMetadata().getCreationTimestamp()), writes)
        .filter(Objects::nonNull)
        .map(Instant::parse)
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }
}
