package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A Kubernetes cluster whose pods may use an Account's roles. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record EksCluster(
    @Required
        @Pattern("^[0-9A-Za-z][A-Za-z0-9_-]{0,99}$")
        @JsonPropertyDescription(
            "The cluster's name. For Pod Identity, it must be an EKS cluster in the same AWS account.")
        String name,
    @Pattern("^https://[A-Za-z0-9._/-]*[A-Za-z0-9]$")
        @Size(max = 255)
        @JsonPropertyDescription(
            "The issuer URL in the cluster's service account tokens, with no slash at the end. IAM must have an OIDC provider for it.")
        @Nullable String oidcIssuer,
    @Pattern(CloudSpec.REGION)
        @JsonPropertyDescription(
            "The cluster's region, such as eu-west-1, for Pod Identity. Default: the Account's.")
        @Nullable String region) {}
