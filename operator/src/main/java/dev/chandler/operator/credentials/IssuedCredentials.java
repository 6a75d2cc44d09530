package dev.chandler.operator.credentials;

import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Short-lived credentials, and the time at which to renew them. */
public record IssuedCredentials(TemporaryCredentials grant, Instant renewAt) {
  private static final String RENEW_AT = Api.GROUP + "/renew-at";
  private static final String EXPIRES = Api.GROUP + "/expires";
  private static final String SIGNATURE = Api.GROUP + "/signature";

  /**
   * Reads the credentials from a Secret. Returns empty unless the Secret's signature shows that
   * they are unaltered and were issued on these terms.
   */
  public static Optional<IssuedCredentials> in(Secret secret, Outputs terms, LedgerKey key) {
    var annotations = secret.getMetadata().getAnnotations();
    var files = Maps.filterKeys(Secrets.content(secret), Secrets.renewedKeys(secret)::contains);
    try {
      var lease =
          new IssuedCredentials(
              new TemporaryCredentials(
                  Map.copyOf(files), Instant.parse(annotations.getOrDefault(EXPIRES, ""))),
              Instant.parse(annotations.getOrDefault(RENEW_AT, "")));
      return Optional.of(lease)
          .filter(
              _ -> annotations.entrySet().containsAll(lease.annotations(terms, key).entrySet()));
    } catch (DateTimeParseException altered) {
      return Optional.empty();
    }
  }

  public Map<String, String> annotations(Outputs terms, LedgerKey key) {
    var expires = grant.expires().toString();
    var signed = Json.write(List.of(terms, grant.files(), expires, renewAt.toString()));
    return Map.of(
        Secrets.RENEWED_KEYS,
        String.join(",", new TreeSet<>(grant.files().keySet())),
        RENEW_AT,
        renewAt.toString(),
        EXPIRES,
        expires,
        SIGNATURE,
        key.sign(signed));
  }
}
