package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Paths in a chart's values. An empty path means that the chart has no such value. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ValuePaths(
    @Pattern(PATH_OR_NONE)
        @JsonPropertyDescription(
            "The path for the service account's name. Each path is a list of keys with dots between them. An empty path turns the value off. Default: serviceAccount.name.")
        @Nullable String serviceAccountName,
    @Pattern(PATH_OR_NONE)
        @JsonPropertyDescription(
            "The path for IRSA's annotation. Default: serviceAccount.annotations.")
        @Nullable String serviceAccountAnnotations,
    @Pattern(PATH_OR_NONE)
        @JsonPropertyDescription(
            "The path for chandler.dev/uses and kiam's annotation. Default: podAnnotations.")
        @Nullable String podAnnotations,
    @JsonPropertyDescription(
            "The paths that are set to the value of spec.monitoring. Default: none.")
        List<String> serviceMonitor,
    @Pattern(PATH_OR_NONE) @JsonPropertyDescription("The path for the cluster's name.")
        @Nullable String cluster,
    @Pattern(PATH_OR_NONE)
        @JsonPropertyDescription("The path for the cluster's region, or else the Account's.")
        @Nullable String region,
    @Pattern(PATH_OR_NONE)
        @JsonPropertyDescription("The path for the Account's VPC, if it has one.")
        @Nullable String vpcId,
    @Pattern(PATH_OR_NONE)
        @JsonPropertyDescription(
            "The path for an id of the form CLUSTER-ADDON. The id keeps its first value.")
        @Nullable String ownerId,
    @JsonPropertyDescription("For each component, the paths of its image's tag.")
        Map<String, List<String>> imageTags) {
  public static final String PATH = "^[^. ]+([.][^. ]+)*$";
  public static final String PATH_OR_NONE = "^([^. ]+([.][^. ]+)*)?$";

  public ValuePaths {
    serviceMonitor = requireNonNullElse(serviceMonitor, List.of());
    imageTags = requireNonNullElse(imageTags, Map.of());
  }
}
