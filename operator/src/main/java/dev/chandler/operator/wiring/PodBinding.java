package dev.chandler.operator.wiring;

import com.google.common.base.Ascii;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.core.PodKeys;
import dev.chandler.core.kind.HasPodKeys;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.sharing.SharedCopy;
import java.util.List;
import java.util.Optional;

/**
 * One object, Secret or ConfigMap that a pod's annotation says the pod uses.
 *
 * @param binding the name of the binding's folder, and the prefix of its variables
 * @param kind a Chandler kind, {@code Secret} or {@code ConfigMap}
 * @param namespace the object's namespace; empty if that is the pod's own
 * @param volume the name of the pod's volume for this binding
 */
public record PodBinding(
    String binding, String kind, String namespace, String name, String volume) {
  public static final String VOLUME_PREFIX = "chandler-";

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

  /** The bound object, for a pod in this namespace. */
  public ObjectKey keyIn(String home) {
    return shared().orElseGet(() -> new ObjectKey(kind, home, name));
  }

  /** Whether this binds a Secret or a ConfigMap, and not one of Chandler's objects. */
  public boolean isPlain() {
    return kind.equals(Source.SECRET) || kind.equals(Source.CONFIG_MAP);
  }

  /**
   * Returns the prefix of the binding's variables. An Identity has none, because AWS SDKs expect
   * fixed variable names.
   */
  String prefix() {
    return isIdentity() ? "" : Api.variable(binding) + "_";
  }

  /** Whether one of the binding's variables could have this name. */
  boolean mayGive(String variable) {
    return VariableNames.RELAXED.formsOf(prefix()).stream().anyMatch(variable::startsWith);
  }

  /** What the pod mounts. */
  public Source files() {
    return isPlain()
        ? new Source(kind, name)
        : Source.secret(
            shared().map(SharedCopy::filesSecret).orElseGet(() -> Api.filesSecret(kind, name)));
  }

  /** The Secret whose keys are spelled as variables. */
  public Source variables() {
    return Source.secret(
        shared().map(SharedCopy::variablesSecret).orElseGet(() -> Api.variablesSecret(kind, name)));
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

  /** The source from which a variable gets this key of the binding. */
  Source sourceOf(String key) {
    return keys().isAmongVariables(key) ? variables() : files();
  }

  /** Returns how the key is spelled in the source that {@link #sourceOf} returns. */
  String spelling(String key) {
    return keys().isAmongVariables(key) ? Api.variable(key) : key;
  }

  /** Returns the sources in which this binding's values first appear. */
  public List<Source> sources() {
    return isPlain() ? List.of(files()) : List.of(files(), variables());
  }

  @Override
  public String toString() {
    return new ObjectKey(kind, namespace, name).toString();
  }
}
