package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How an object's Secret is published. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SecretOptions(
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription("The name of a further copy of the Secret.")
        @Nullable String name,
    @JsonPropertyDescription("Annotations for the Secret and its copy.")
        Map<String, String> annotations,
    @JsonPropertyDescription(
            "Lets Chandler write its keys into a Secret of that name that it did not make. The other keys stay, and the Secret is never deleted.")
        @Nullable Boolean adopt,
    @Size(max = 100)
        @JsonPropertyDescription(
            "Extra keys, each made from the other keys with a template such as {{ db.user }}:{{ db.password | urlencode }}.")
        Map<String, String> template,
    @Size(max = 200)
        @JsonPropertyDescription(
            "The only keys that go in the copy. With adopt, several objects can then share one Secret. Default: all.")
        List<String> keys) {
  public static final SecretOptions NONE =
      new SecretOptions(null, Map.of(), null, Map.of(), List.of());

  public SecretOptions {
    annotations = requireNonNullElse(annotations, Map.of());
    template = requireNonNullElse(template, Map.of());
    keys = requireNonNullElse(keys, List.of());
  }

  public boolean adopts() {
    return Boolean.TRUE.equals(adopt);
  }

  /**
   * The name of an object's Secret of files, followed by the name of its copy if one is requested.
   */
  public List<String> fileSecrets(String kind, String object) {
    return Stream.concat(Stream.of(Api.filesSecret(kind, object)), Stream.ofNullable(name))
        .filter(it -> !it.equals(Api.variablesSecret(kind, object)))
        .distinct()
        .toList();
  }

  /**
   * The names from {@link #fileSecrets}, followed by the name of the Secret of environment
   * variables.
   */
  public List<String> secrets(String kind, String object) {
    return Stream.concat(
            fileSecrets(kind, object).stream(), Stream.of(Api.variablesSecret(kind, object)))
        .toList();
  }
}
