package dev.chandler.operator.environment;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The value of one variable in a container.
 *
 * @param text null if it is not known. A reference to an unknown value stays as it was written.
 * @param isExact whether the text is all that the container would get
 * @param reads the sources that the value is taken from, directly or through references
 */
public record Value(@Nullable String text, boolean isExact, Origin origin, Set<Source> reads) {
  /** The container's setting that gives the value. */
  public sealed interface Origin {
    /** An entry of {@code env} that has a value, or takes a field of the pod. */
    record Inline() implements Origin {
      @Override
      public String toString() {
        return "its own env";
      }
    }

    /** An entry of {@code env} that names a key. */
    record KeyRef(Source source, String key) implements Origin {
      @Override
      public String toString() {
        return "its own env (key " + key + " of " + source + ")";
      }
    }

    /** An entry of {@code envFrom}. */
    record EnvFrom(Source source, String prefix) implements Origin {
      @Override
      public String toString() {
        return source + " in its envFrom" + (prefix.isEmpty() ? "" : " (prefix " + prefix + ")");
      }
    }
  }

  static Value of(Optional<String> text, Origin origin, Source... reads) {
    return new Value(text.orElse(null), text.isPresent(), origin, Set.of(reads));
  }

  public Optional<String> exactText() {
    return Optional.ofNullable(text).filter(_ -> isExact);
  }

  /** Leaves out the text, which may be secret. */
  @Override
  public String toString() {
    return "a value from " + origin;
  }
}
