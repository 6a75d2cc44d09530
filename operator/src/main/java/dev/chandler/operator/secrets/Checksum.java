package dev.chandler.operator.secrets;

import com.google.common.collect.Maps;
import dev.chandler.aws.identity.CredentialFiles;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerKey;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Map;

/**
 * Tells one content of a Secret from another. It is keyed, so that it gives no weak password away.
 */
public record Checksum(LedgerKey key) {
  private static final int LENGTH = 16;

  /** Credentials that are renewed do not count: pods read them again by themselves. */
  public String of(Secret secret) {
    return key.sign(Json.write(steadyPart(secret))).substring(0, LENGTH);
  }

  static Map<String, String> steadyPart(Secret secret) {
    var renewed = Secrets.renewedKeys(secret);
    return Maps.filterKeys(
        secret.getData(),
        name ->
            !renewed.contains(name)
                && (renewed.isEmpty() || !name.equals(CredentialFiles.GENERATION)));
  }
}
