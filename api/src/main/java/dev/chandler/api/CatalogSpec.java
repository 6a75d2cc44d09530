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

/** A catalog, what is in it, and who may use it. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record CatalogSpec(
    String account,
    @Nullable String region,
    @Pattern(NAME)
        @Size(max = 255)
        @JsonPropertyDescription(
            "The catalog's name: lower-case letters, digits and _-. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps all its resources, and an object with the same name can use them again. Delete destroys it, if it is empty. Default: Retain, except in an ephemeral namespace.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription("Arguments of its aws_s3_bucket, as for a Bucket.")
        @Nullable ObjectNode overrides,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = Api.MAX_NAME_LENGTH)
        @Default("default")
        @JsonPropertyDescription(
            "The name of a Lakehouse that admits this namespace. It cannot be changed once it is set.")
        String lakehouse,
    @Size(max = 1000)
        @JsonPropertyDescription("A comment on the catalog, its location and its credential.")
        @Nullable String comment,
    @Size(max = 50) @JsonPropertyDescription("The catalog's properties.")
        Map<String, String> properties,
    @Size(max = 100)
        @JsonPropertyDescription(
            "The catalog's schemas. Removing one from the list deletes it, after an approval.")
        List<Schema> schemas,
    @Size(max = 100)
        @JsonPropertyDescription(
            "Privileges on the catalog or its schemas. Chandler leaves alone the privileges of any principal that was never listed here.")
        List<Grant> grants,
    @JsonPropertyDescription(
            "Whether its bucket keeps old versions of objects. Default: false, since Delta tables keep their own history.")
        Boolean versioning,
    @JsonPropertyDescription(
            "Lets a deletion destroy schemas and a bucket that are not empty. It can be set after the deletion has begun. Default: false.")
        Boolean forceDestroy,
    @JsonPropertyDescription(
            "What the login in its Secret may do in this catalog. The login is a service principal that has no other grants. Default: ReadWrite, or None for a Catalog that was created before Catalogs had logins.")
        @Nullable Login login,
    @JsonPropertyDescription(
            "Replaces the login's OAuth secret this often, at most 365d. Default: 90d.")
        @Nullable String rotateEvery,
    @Pattern(DURATION)
        @JsonPropertyDescription(
            "How long the old OAuth secret still works once the workloads have rolled, such as 90s or 1h. Default: 5m.")
        @Nullable String rotationGrace)
    implements PasswordSpec {
  public static final String NAME = "^[a-z0-9_][a-z0-9_-]*$";

  /**
   * The pattern for a principal's name. It excludes double quotes and backslashes, because the name
   * is used in a SCIM filter.
   */
  public static final String PRINCIPAL = "^[^\\x22\\x5c]+$";

  public CatalogSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);
    lakehouse = requireNonNullElse(lakehouse, "default");
    properties = requireNonNullElse(properties, Map.of());
    schemas = requireNonNullElse(schemas, List.of());
    grants = requireNonNullElse(grants, List.of());
    versioning = requireNonNullElse(versioning, false);
    forceDestroy = requireNonNullElse(forceDestroy, false);
  }

  /** What a Catalog's own login may do, spelled as in manifests. */
  public enum Login {
    ReadWrite,
    Read,
    None
  }

  /** One schema. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Schema(
      @Required
          @Pattern(NAME)
          @Size(max = 255)
          @JsonPropertyDescription("The schema's name: lower-case letters, digits and _-.")
          String name,
      @Size(max = 1000) @JsonPropertyDescription("A comment on the schema.")
          @Nullable String comment,
      @Size(max = 50) @JsonPropertyDescription("The schema's properties.")
          Map<String, String> properties) {
    public Schema {
      properties = requireNonNullElse(properties, Map.of());
    }
  }

  /** What one principal may do. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Grant(
      @Required
          @Pattern(PRINCIPAL)
          @Size(max = 255)
          @JsonPropertyDescription(
              "A user, a group or a service principal's application id, of the Databricks account. It has no double quote or backslash.")
          String principal,
      @Required
          @Size(min = 1, max = 30)
          @JsonPropertyDescription(
              "Unity Catalog privileges, such as USE_CATALOG, USE_SCHEMA and SELECT.")
          List<String> privileges,
      @JsonPropertyDescription("The schema that the privileges are on. Default: the whole catalog.")
          @Nullable String schema) {}
}
