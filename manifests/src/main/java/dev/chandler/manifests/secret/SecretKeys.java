package dev.chandler.manifests.secret;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.Api;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.core.Binding;
import dev.chandler.core.Problem;
import dev.chandler.manifests.schema.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The keys that a kind's Secret can have, and those that a spec adds to them. */
public record SecretKeys(List<String> names) {
  public static final String AUTHORITY = "ca.crt";

  public static final String KEY = "(?!\\.$|\\.\\.)[\\w.-]{1,253}";

  /** A template may give these keys a value of its own, in place of a Cache's or a Database's. */
  private static final Set<String> REPLACEABLE = Set.of("url", "r2dbc-url");

  public static SecretKeys of(String spaced) {
    return new SecretKeys(
        Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(spaced));
  }

  public List<Problem> problems(CloudSpec spec) {
    var options = requireNonNullElse(spec.secret(), SecretOptions.NONE);
    var problems = new ArrayList<Problem>();
    new TreeMap<>(options.template())
        .forEach(
            (key, text) ->
                fault(key, text)
                    .ifPresent(
                        why -> problems.add(new Problem("spec.secret.template." + key, why))));
    var all = Sets.union(Set.copyOf(names), options.template().keySet());
    options.keys().stream()
        .filter(key -> !all.contains(key))
        .forEach(
            key ->
                problems.add(
                    new Problem(
                        "spec.secret.keys",
                        "there is no key \"" + key + "\"" + Spelling.advice(key, all))));
    if (!options.keys().isEmpty() && options.name() == null) {
      problems.add(
          new Problem("spec.secret.keys", "needs spec.secret.name, the copy that it narrows"));
    }
    return problems;
  }

  private Optional<String> fault(String key, String text) {
    if (!key.matches(KEY)) {
      return Optional.of("a Secret's key has up to 253 letters, digits and ._-");
    }
    return names.contains(key) && !(REPLACEABLE.contains(key) && names.contains("db.port"))
        ? Optional.of("is one of Chandler's own keys; choose another")
        : Template.fault(text, names);
  }

  /** The keys that a spec's template adds. */
  public static Map<String, String> templated(CloudSpec spec, Map<String, String> files) {
    return new TreeMap<>(
        Maps.transformValues(
            requireNonNullElse(spec.secret(), SecretOptions.NONE).template(),
            it -> Template.fill(it, files)));
  }

  /**
   * A servicebinding.io binding of these files and the keys from the spec's template. Each file is
   * also an environment variable, except for certificates and values with a NUL character.
   *
   * @param files null values are left out
   */
  public Binding bind(CloudSpec spec, Map<String, @Nullable String> files) {
    var all = new LinkedHashMap<String, String>();
    files.forEach(
        (key, value) -> {
          Preconditions.checkArgument(names.contains(key), "%s is not a declared key", key);
          if (value != null) {
            all.put(key, value);
          }
        });
    all.putAll(templated(spec, all));
    var variables = new TreeMap<String, String>();
    all.forEach(
        (key, value) -> {
          if (!value.contains("-----BEGIN CERTIFICATE-----") && value.indexOf('\0') < 0) {
            variables.put(Api.variable(key), value);
          }
        });
    return new Binding("servicebinding.io/" + all.get("type"), all, variables, null);
  }
}
