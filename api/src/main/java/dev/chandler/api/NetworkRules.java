package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The exceptions to a namespace's default-deny policy. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record NetworkRules(
    @JsonPropertyDescription("Set it to false to create no NetworkPolicy. Default: true.")
        @Nullable Boolean enabled,
    @Size(max = 20) @JsonPropertyDescription("The pods' ports that monitoring may reach.")
        List<Integer> metricsPorts,
    @Pattern(AddonSpec.DNS_LABEL)
        @JsonPropertyDescription(
            "The name of the namespace that scrapes them. Default: monitoring.")
        @Nullable String monitoringNamespace,
    @Size(max = 10)
        @JsonPropertyDescription(
            "The pods that the API server must reach, such as webhooks and aggregated APIs.")
        List<Webhook> webhooks,
    @Size(max = 50)
        @JsonPropertyDescription(
            "The CIDR ranges that the API server calls from. Default: any source.")
        List<String> controlPlane) {
  public NetworkRules {
    metricsPorts = requireNonNullElse(metricsPorts, List.of());
    webhooks = requireNonNullElse(webhooks, List.of());
    controlPlane = requireNonNullElse(controlPlane, List.of());
  }

  /** A port that the API server must reach, on the pods with these labels. */
  public record Webhook(
      @Required @JsonPropertyDescription("Labels that select those pods.")
          Map<String, String> podLabels,
      @Required @Min(1) @Max(65535) @JsonPropertyDescription("The pods' port, not the Service's.")
          int port) {}
}
