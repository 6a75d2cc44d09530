package dev.chandler.operator.secrets;

import com.google.common.collect.Maps;
import dev.chandler.aws.identity.CredentialFiles;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerKey;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;

/**
 * Computes the checksum of a Secret's or a ConfigMap's content. The checksum is keyed, so that
 * nobody can use it to guess a weak password.
 */
public record Checksum(LedgerKey key) {
  private static final int LENGTH = 16;

  /** Ignores credentials that Chandler renews, because pods reload those by themselves. */
  public String of(Secret secret) {
    return sign(steadyPart(secret));
  }

  public String of(ConfigMap configMap) {
    return sign(List.of(configMap.getData(), configMap.getBinaryData()));
  }

  private String sign(Object content) {
    return key.sign(Json.write(content)).substring(0, LENGTH);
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
