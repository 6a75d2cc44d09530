package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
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
        @Nullable Boolean adopt) {
  public static final SecretOptions NONE = new SecretOptions(null, Map.of(), null);

  public SecretOptions {
    annotations = requireNonNullElse(annotations, Map.of());
  }

  public boolean adopts() {
    return Boolean.TRUE.equals(adopt);
  }
}
