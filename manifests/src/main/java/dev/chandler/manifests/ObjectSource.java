package dev.chandler.manifests;

import dev.chandler.api.NamespaceSelector;
import dev.chandler.core.ObjectSnapshot;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where a {@link ReferenceResolver} finds objects: in a cluster, or in files. */
public interface ObjectSource {
  /**
   * The spec of one of Chandler's objects, with its built-in defaults. Empty if there is no such
   * object.
   */
  Optional<Object> spec(ObjectKey key);

  /**
   * A test of whether a selector matches the referrer's namespace. Empty while that namespace is
   * unknown.
   */
  Optional<Predicate<@Nullable NamespaceSelector>> selection();

  /** What a reference to an object that does not exist may have meant, to end a message with. */
  default String hintFor(Reference reference) {
    return "";
  }

  /** The key that an object has now, if this one is a name from which it has moved. */
  default ObjectKey current(ObjectKey key) {
    return key;
  }

  /** The outputs of an object as they were last proven. */
  Optional<Outputs> proven(ObjectKey key);

  /**
   * The outputs that the referrer should use. During a rollout they may be older than the newest.
   */
  Outputs followed(ObjectKey key, Outputs newest);

  /**
   * The outputs of the Account revision that the referrer still follows. Empty if it follows the
   * newest.
   */
  Optional<Outputs> olderRevision(ObjectKey account);

  /**
   * The spec of a Preset, in the revision that the referrer should use. Empty means to continue
   * without the Preset.
   *
   * @throws Failure if the referrer must wait for the Preset
   */
  Optional<Outputs> preset(ObjectKey key);

  /** Reads an object that is not Chandler's, such as a Secret. */
  ObjectSnapshot snapshot(ObjectKey key);
}
