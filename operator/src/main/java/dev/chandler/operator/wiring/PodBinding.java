package dev.chandler.operator.wiring;

import com.google.common.base.Ascii;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.core.PodKeys;
import dev.chandler.core.kind.HasPodKeys;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import java.util.List;

/**
 * One thing that a pod names.
 *
 * @param binding the name of its folder, and the start of its variables' names
 * @param kind a kind of Chandler's, or {@code Secret}
 * @param volume the name of the pod's volume for it
 */
public record PodBinding(String binding, String kind, String name, String volume) {
  public static final String VOLUME_PREFIX = "chandler-";

  static final String SECRET = "Secret";

  PodBinding(String binding, String kind, String name) {
    this(binding, kind, name, volumeFor(binding));
  }

  /** A DNS label. The hash keeps it apart from the pod's own volumes, and from other long names. */
  private static String volumeFor(String binding) {
    return VOLUME_PREFIX
        + Ascii.truncate(binding.replace('.', '-'), 45, "")
        + "-"
        + Json.digest(binding).substring(0, 6);
  }

  public boolean isIdentity() {
    return kind.equals("Identity");
  }

  boolean isPlainSecret() {
    return kind.equals(SECRET);
  }

  /** What starts the names of its variables. AWS SDKs read an Identity's by their own names. */
  String prefix() {
    return isIdentity() ? "" : Api.variable(binding) + "_";
  }

  String filesSecret() {
    return isPlainSecret() ? name : Api.filesSecret(kind, name);
  }

  String variablesSecret() {
    return Api.variablesSecret(kind, name);
  }

  /** Two bindings of one object share it. */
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

  /** The key's spelling in that Secret. */
  String spelling(String key) {
    return keys().isAmongVariables(key) ? Api.variable(key) : key;
  }

  /** The Secrets from which all that the pod gets comes. */
  public List<String> sources() {
    return isPlainSecret() ? List.of(name) : List.of(filesSecret(), variablesSecret());
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }
}
