package dev.chandler.operator.secrets;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.core.Binding;
import dev.chandler.core.Grant;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerKey;
import dev.chandler.operator.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Short-lived files, and when to replace them. */
record Lease(Grant grant, Instant renewAt) {
  private static final String RENEW_AT = Api.GROUP + "/renew-at";
  private static final String KEYS = Api.GROUP + "/renewed-keys";
  private static final String EXPIRES = Api.GROUP + "/expires";
  private static final String SIGNATURE = Api.GROUP + "/signature";

  /**
   * Due halfway through the life that was in fact granted. For an hour's session that leaves ten
   * minutes to ride out an outage, two for the kubelet, and the 15 in which some SDKs start asking.
   */
  static Lease of(Grant grant, Instant now) {
    return new Lease(
        grant,
        now.plus(Duration.between(now, grant.expires()).dividedBy(2))
            .truncatedTo(ChronoUnit.SECONDS));
  }

  /** The lease in a Secret, if it is exactly what was issued for this binding. */
  static Optional<Lease> in(Secret secret, Binding binding, LedgerKey key) {
    var annotations = secret.getMetadata().getAnnotations();
    var files =
        Maps.filterKeys(
            Secrets.content(secret),
            Splitter.on(',').splitToList(annotations.getOrDefault(KEYS, ""))::contains);
    try {
      var lease =
          new Lease(
              new Grant(files, Instant.parse(annotations.getOrDefault(EXPIRES, ""))),
              Instant.parse(annotations.getOrDefault(RENEW_AT, "")));
      return Optional.of(lease)
          .filter(
              _ -> annotations.entrySet().containsAll(lease.annotations(binding, key).entrySet()));
    } catch (DateTimeParseException altered) {
      return Optional.empty();
    }
  }

  Map<String, String> annotations(Binding binding, LedgerKey key) {
    var expires = grant.expires().toString();
    var signed =
        Json.write(
            List.of(requireNonNull(binding.lease()), grant.files(), expires, renewAt.toString()));
    return Map.of(
        KEYS,
        String.join(",", new TreeSet<>(grant.files().keySet())),
        RENEW_AT,
        renewAt.toString(),
        EXPIRES,
        expires,
        SIGNATURE,
        key.sign(signed));
  }
}
