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

  /** Returns the next version of a Secret, annotated with the time when its values last changed. */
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
   * Returns the time of the latest write by any manager of the Secret's data. This is the fallback
   * for a Secret that is new, or that an earlier release last wrote. If the Secret holds renewed
   * credentials, its write times mean nothing, so its creation time is used.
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
