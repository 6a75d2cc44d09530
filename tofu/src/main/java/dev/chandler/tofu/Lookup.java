package dev.chandler.tofu;

import dev.chandler.core.Tools;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks for a resource in the cloud by its name. */
public interface Lookup {
  /** What OpenTofu imports it by. It has none of the characters of a template. */
  String id();

  Optional<Existing> find(Tools tools);

  /**
   * A resource that was found.
   *
   * @param owner the {@linkplain dev.chandler.core.Address#mark() mark} that it is tagged with, if
   *     any
   */
  record Existing(@Nullable String owner) {}
}
