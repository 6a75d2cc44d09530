package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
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
        @Nullable String permissionsBoundary,
    @JsonPropertyDescription("What objects may take over with spec.adopt. Default: nothing.")
        List<Adoptable> adoptable,
    @JsonPropertyDescription(
            "An S3 bucket for the state of the account's objects, which then survives the cluster. State that is in the cluster moves there. Default: the cluster.")
        @Nullable State state) {
  public AccountSpec {
    tags = requireNonNullElse(tags, Map.of());
    adoptable = requireNonNullElse(adoptable, List.of());
  }

  /** Leave to adopt. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Adoptable(
      @JsonPropertyDescription("Bucket or Identity. Default: any kind.") @Nullable String kind,
      @Required
          @Pattern("^([^*]+[*]?|[*])$")
          @JsonPropertyDescription("A whole cloud name, or the start of one followed by *.")
          String name,
      @Required @JsonPropertyDescription("A label selector for the namespaces that may adopt it.")
          NamespaceSelector namespaces) {
    public boolean allows(
        String objectKind, String cloudName, Map<String, String> namespaceLabels) {
      var named =
          name.endsWith("*")
              ? cloudName.startsWith(name.substring(0, name.length() - 1))
              : cloudName.equals(name);
      return named
          && (kind == null || kind.equals(objectKind))
          && namespaces.matches(namespaceLabels);
    }
  }

  /** Where state is kept. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record State(
      @Required
          @Pattern(BucketSpec.NAME)
          @JsonPropertyDescription(
              "The name of a bucket that exists, and is best versioned. It cannot change once it is in use.")
          String bucket,
      @Pattern(CloudSpec.REGION)
          @JsonPropertyDescription(
              "The bucket's region, such as eu-west-1. Default: the Account's.")
          @Nullable String region,
      @JsonPropertyDescription("A KMS key with which S3 encrypts the state a second time.")
          @Nullable String kmsKeyArn) {}
}
