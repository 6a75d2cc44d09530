package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who an Identity is for, and what it may touch. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record IdentitySpec(
    String account,
    @Nullable String region,
    @Pattern("^[A-Za-z0-9+=,.@_-]{1,64}$")
        @Size(max = 64)
        @JsonPropertyDescription(
            "The role's name in AWS: up to 64 letters, digits and +=,.@_-. Default: one that Chandler derives. Fixed once set.")
        @Nullable String name,
    Map<String, String> tags,
    @Default("Delete")
        @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the role and its state, for an object of the same name to pick up. Delete destroys it.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_iam_role: description, path, max_session_duration, force_detach_policies. They follow the provider's schema, and may change with it.")
        @Nullable ObjectNode overrides,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "The name of the service account whose pods may use the Identity. Default: the Identity's name.")
        @Nullable String serviceAccount,
    @Size(max = 100) @JsonPropertyDescription("All that the role may do. Default: nothing.")
        List<Access> access)
    implements CloudSpec {

  public IdentitySpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Delete);
    access = requireNonNullElse(access, List.of());
  }

  /** Access to one thing. */
  public record Access(
      @Required
          @Pattern(Api.OBJECT_NAME)
          @Size(max = Api.MAX_NAME_LENGTH)
          @JsonPropertyDescription("The name of a Bucket in this namespace.")
          String bucket,
      @Required
          @JsonPropertyDescription(
              "Read lists and gets objects. Write puts and deletes them, but cannot remove old versions.")
          Level level) {}

  /** Spelled as in manifests. */
  public enum Level {
    Read,
    Write,
    ReadWrite;

    public boolean reads() {
      return this != Write;
    }

    public boolean writes() {
      return this != Read;
    }
  }
}
