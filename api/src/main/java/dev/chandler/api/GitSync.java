package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import org.jspecify.annotations.Nullable;

/** A GitRepository and a Kustomization, for Flux. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record GitSync(
    @Pattern("^(https?://[^@/ ]+/|ssh://([^:@/ ]+@)?[^@/ ]+/)[^ ]+$")
        @JsonPropertyDescription(
            "Required: an https:// or ssh:// URL with no password, such as ssh://git@example.com/team/fleet.")
        @Nullable String url,
    @JsonPropertyDescription("Default: main.") @Nullable String branch,
    @JsonPropertyDescription("The folder to apply. Default: the whole repository.")
        @Nullable String path,
    @Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
            "The name of a Secret in Flux's namespace, with the keys that Flux reads.")
        @Nullable String secret,
    @Pattern(GitSync.INTERVAL)
        @JsonPropertyDescription("How often Flux checks the repository, such as 90s. Default: 5m.")
        @Nullable String interval,
    @JsonPropertyDescription(
            "Whether Flux deletes objects that have been removed from the repository. Default: true.")
        @Nullable Boolean prune) {
  public static final String INTERVAL = "^([0-9]+[smh])+$";
}
