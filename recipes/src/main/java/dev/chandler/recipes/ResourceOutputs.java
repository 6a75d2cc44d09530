package dev.chandler.recipes;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.RecipeSpec;
import dev.chandler.manifests.secret.Template;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What dependents know of a Resource.
 *
 * @param keys the Recipe's {@code outputs}
 * @param made the module's outputs that the Secret uses, as text; null until the module has been
 *     applied
 */
public record ResourceOutputs(
    String name,
    String region,
    String recipe,
    String revision,
    String type,
    Map<String, String> keys,
    RecipeSpec.Access access,
    List<String> holdsData,
    @Nullable Map<String, String> made) {

  /** The name of the stack's only output, which fills the {@code made} component. */
  static final String MADE = "made";

  private static final String UNKNOWN = "arn:(known after apply)";

  /** The Secret's content. An output that is null has no key. */
  Map<String, @Nullable String> files() {
    var files =
        new TreeMap<String, @Nullable String>(
            Map.of("type", type, "provider", "aws", "aws_region", region));
    keys.forEach((key, output) -> files.put(key, made == null ? UNKNOWN : made.get(output)));
    return files;
  }

  /**
   * The statements that a level grants. Anything that depends on an empty key, such as the ARN of a
   * disabled stream, is left out.
   */
  public List<IdentitySpec.InlineStatement> statements(IdentitySpec.Level level) {
    return refusal(level).isPresent()
        ? List.of()
        : written(level).flatMap(it -> filled(it).stream()).distinct().toList();
  }

  /** The reason why a level grants nothing, if that is so. */
  public Optional<String> refusal(IdentitySpec.Level level) {
    if (written(level).findAny().isEmpty()) {
      return Optional.of("Recipe " + recipe + " has no statements for " + level);
    }
    // An output may repeat a team's input, so a team could put a wildcard in it.
    var wild =
        written(level)
            .flatMap(it -> Stream.concat(it.resources().stream(), conditionValues(it)))
            .flatMap(Template::keys)
            .filter(key -> CharMatcher.anyOf("*?$").matchesAnyOf(value(key)))
            .map(
                key ->
                    "the key "
                        + key
                        + " of "
                        + name
                        + " has *, ? or $ in it, which would widen the policy");
    var undenied =
        written(level)
            .filter(it -> it.effect() == IdentitySpec.Effect.Deny)
            .flatMap(ResourceOutputs::neededKeys)
            .filter(key -> value(key).isEmpty())
            .map(key -> "the key " + key + " of " + name + " is empty, and a Deny rests on it");
    return Stream.concat(wild, undenied).findFirst();
  }

  /** The Secret's content, with only the keys that it has. */
  Map<String, String> presentFiles() {
    return Maps.toMap(Maps.filterValues(files(), Objects::nonNull).keySet(), this::value);
  }

  private Stream<IdentitySpec.InlineStatement> written(IdentitySpec.Level level) {
    return Stream.concat(
        access.read().stream().filter(_ -> level.reads()),
        access.write().stream().filter(_ -> level.writes()));
  }

  /**
   * The keys that a Deny needs. The key that a resource starts with is not needed: if that key is
   * empty, there is nothing to deny.
   */
  private static Stream<String> neededKeys(IdentitySpec.InlineStatement denial) {
    return Stream.concat(
        conditionValues(denial).flatMap(Template::keys),
        denial.resources().stream()
            .flatMap(it -> Template.keys(it).skip(it.startsWith("{{") ? 1 : 0)));
  }

  private static Stream<String> conditionValues(IdentitySpec.InlineStatement statement) {
    return statement.conditions().stream().flatMap(it -> it.values().stream());
  }

  private Optional<IdentitySpec.InlineStatement> filled(IdentitySpec.InlineStatement written) {
    var resources = filled(written.resources());
    var conditions =
        written.conditions().stream()
            .map(it -> new IdentitySpec.Condition(it.test(), it.key(), filled(it.values())))
            .toList();
    return Optional.of(
            new IdentitySpec.InlineStatement(
                written.effect(), written.actions(), resources, conditions))
        .filter(
            _ ->
                !resources.isEmpty() && conditions.stream().noneMatch(it -> it.values().isEmpty()));
  }

  private List<String> filled(List<String> templates) {
    return templates.stream()
        .filter(it -> Template.keys(it).noneMatch(key -> value(key).isEmpty()))
        .map(it -> Template.fill(it, Maps.asMap(files().keySet(), this::value)))
        .toList();
  }

  private String value(String key) {
    return Strings.nullToEmpty(files().get(key));
  }

  @Override
  public String toString() {
    return "ResourceOutputs of " + name;
  }
}
