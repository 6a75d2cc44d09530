package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How an AWS account is reached, and what it forces on everything made in it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record AccountSpec(
    @Required
        @Pattern(CloudSpec.REGION)
        @JsonPropertyDescription(
            "The region of objects that name none, such as eu-west-1. A change moves nothing that exists.")
        String region,
    @Pattern("^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9+=,.@_/-]+$")
        @JsonPropertyDescription(
            "The ARN of the IAM role that Chandler assumes to work in the account. Default: the operator's own credentials.")
        @Nullable String roleArn,
    @Pattern("^https?://[A-Za-z0-9._:/-]+$")
        @JsonPropertyDescription(
            "The URL of every AWS service, for Chandler and for pods. Default: AWS.")
        @Nullable String endpoint,
    @JsonPropertyDescription(
            "A label selector for the namespaces that may use the account. Absent admits none; {} admits all.")
        @Nullable NamespaceSelector namespaces,
    @Pattern("^[a-z0-9][a-z0-9-]{0,19}$")
        @JsonPropertyDescription(
            "Starts every cloud name: up to 20 lower-case letters, digits and hyphens. A change renames nothing that exists.")
        @Nullable String namePrefix,
    @Size(max = 15) @JsonPropertyDescription("AWS tags for everything made in the account.")
        Map<String, String> tags,
    @Pattern("^arn:aws[a-z-]*:iam::([0-9]{12}|aws):policy/[A-Za-z0-9+=,.@_/-]+$")
        @JsonPropertyDescription(
            "The ARN of the IAM policy that is the permissions boundary of every role made in the account.")
        @Nullable String permissionsBoundary) {
  public AccountSpec {
    tags = requireNonNullElse(tags, Map.of());
  }
}
