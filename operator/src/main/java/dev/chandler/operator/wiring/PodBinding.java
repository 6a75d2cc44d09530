package dev.chandler.operator.wiring;

import com.google.common.base.Ascii;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.core.PodKeys;
import dev.chandler.core.kind.HasPodKeys;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.sharing.SharedCopy;
import java.util.List;
import java.util.Optional;

/**
 * One object or Secret that a pod's annotation says the pod uses.
 *
 * @param binding the name of the binding's folder, and the prefix of its variables
 * @param kind a Chandler kind, or {@code Secret}
 * @param namespace the object's namespace; empty if that is the pod's own
 * @param volume the name of the pod's volume for this binding
 */
public record PodBinding(
    String binding, String kind, String namespace, String name, String volume) {
  public static final String VOLUME_PREFIX = "chandler-";

  static final String SECRET = "Secret";

  PodBinding(String binding, String kind, String namespace, String name) {
    this(binding, kind, namespace, name, volumeFor(binding));
  }

  /**
   * Returns a volume name that is a valid DNS label. The hash prevents clashes with the pod's own
   * volumes, and between long names that are truncated.
   */
  private static String volumeFor(String binding) {
    return VOLUME_PREFIX
        + Ascii.truncate(binding.replace('.', '-'), 45, "")
        + "-"
        + Json.digest(binding).substring(0, 6);
  }

  public boolean isIdentity() {
    return kind.equals("Identity");
  }

  /** The bound object, if it is in another namespace than the pod. */
  public Optional<ObjectKey> shared() {
    return namespace.isEmpty()
        ? Optional.empty()
        : Optional.of(new ObjectKey(kind, namespace, name));
  }

  boolean isPlainSecret() {
    return kind.equals(SECRET);
  }

  /**
   * Returns the prefix of the binding's variables. An Identity has none, because AWS SDKs expect
   * fixed variable names.
   */
  String prefix() {
    return isIdentity() ? "" : Api.variable(binding) + "_";
  }

  String filesSecret() {
    return isPlainSecret()
        ? name
        : shared().map(SharedCopy::filesSecret).orElseGet(() -> Api.filesSecret(kind, name));
  }

  String variablesSecret() {
    return shared()
        .map(SharedCopy::variablesSecret)
        .orElseGet(() -> Api.variablesSecret(kind, name));
  }

  /**
   * Returns the name of the certificates volume. Two bindings of the same object share that volume.
   */
  String certificatesVolume() {
    return volumeFor(Api.certificatesSecret(kind, name));
  }

  PodKeys keys() {
    return AllKinds.OFFLINE.named(kind).map(KindType::logic).orElse(null)
            instanceof HasPodKeys<?> logic
        ? logic.podKeys()
        : PodKeys.NONE;
  }

  /** The Secret from which a variable gets this key of the binding. */
  String secretOf(String key) {
    return keys().isAmongVariables(key) ? variablesSecret() : filesSecret();
  }

  /** Returns how the key is spelled in the Secret that {@link #secretOf} returns. */
  String spelling(String key) {
    return keys().isAmongVariables(key) ? Api.variable(key) : key;
  }

  /** Returns the Secrets from which the pod gets this binding's values. */
  public List<String> sources() {
    return isPlainSecret() ? List.of(name) : List.of(filesSecret(), variablesSecret());
  }

  @Override
  public String toString() {
    return new ObjectKey(kind, namespace, name).toString();
  }
}
