package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.chandler.api.IdentitySpec.Level;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The other namespaces that may use an object, and the most that they may have. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Sharing(
    @JsonPropertyDescription("Labels that the namespace must have.")
        Map<String, String> matchLabels,
    @JsonPropertyDescription("Requirements that the namespace's labels must all meet.")
        List<NamespaceSelector.Requirement> matchExpressions,
    @JsonPropertyDescription(
            "The most access that they may have. Subscribing needs Read. Default: Read, except that a Queue's is Write, since reading a queue takes its messages away.")
        @Nullable Level level,
    @Size(min = 1, max = 1024)
        @JsonPropertyDescription(
            "For a Bucket only: the prefix of the keys that they may use. Default: all keys.")
        @Nullable String prefix) {

  /** The output in which an object of another namespace gets the owner's {@link Extent}. */
  public static final String OUTPUT = "sharedUpTo";

  public Sharing {
    matchLabels = requireNonNullElse(matchLabels, Map.of());
    matchExpressions = requireNonNullElse(matchExpressions, List.of());
  }

  /**
   * How much of a resource is used, or may be.
   *
   * @param prefix empty for the whole resource
   */
  public record Extent(Level level, String prefix) {
    public boolean covers(Extent other) {
      return within(other).equals(Optional.of(other));
    }

    /** What the two extents have in common, if anything. */
    public Optional<Extent> within(Extent other) {
      var longer = prefix.length() > other.prefix.length() ? prefix : other.prefix;
      var lower = level == Level.ReadWrite ? other.level : level;
      return Optional.of(new Extent(lower, longer))
          .filter(_ -> longer.startsWith(prefix) && longer.startsWith(other.prefix))
          .filter(_ -> other.level == Level.ReadWrite || other.level == lower);
    }

    @Override
    public String toString() {
      return level + (prefix.isEmpty() ? "" : " under the prefix " + prefix);
    }
  }

  public Extent extent() {
    return new Extent(requireNonNullElse(level, Level.Read), requireNonNullElse(prefix, ""));
  }

  public boolean letsOthersWrite() {
    return extent().level() != Level.Read;
  }

  Sharing withDefault(Level fallback) {
    return new Sharing(matchLabels, matchExpressions, requireNonNullElse(level, fallback), prefix);
  }
}
