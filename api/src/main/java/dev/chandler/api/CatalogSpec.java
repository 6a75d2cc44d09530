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
            "The catalog's name: lower-case letters, digits and _-. Default: one that Chandler derives. Fixed once set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @Default("Retain")
        @JsonPropertyDescription(
            "What deleting the object does. Retain keeps all, for an object of the same name to pick up. Delete destroys it, if it is empty.")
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
            "The name of a Lakehouse that admits this namespace. Fixed once set.")
        String lakehouse,
    @Size(max = 1000)
        @JsonPropertyDescription("A comment on the catalog, its location and its credential.")
        @Nullable String comment,
    @Size(max = 50) @JsonPropertyDescription("The catalog's properties.")
        Map<String, String> properties,
    @Size(max = 100)
        @JsonPropertyDescription("Its schemas. Taking one out deletes it, with an approval.")
        List<Schema> schemas,
    @Size(max = 100)
        @JsonPropertyDescription(
            "Privileges on it or its schemas. Those of principals that were never listed are left alone.")
        List<Grant> grants,
    @JsonPropertyDescription(
            "Whether its bucket keeps old versions. Default: false, as Delta tables keep their own.")
        Boolean versioning,
    @JsonPropertyDescription(
            "Lets a deletion destroy schemas and a bucket that are not empty. It can be set after the deletion has begun. Default: false.")
        Boolean forceDestroy)
    implements CloudSpec {
  public static final String NAME = "^[a-z0-9_][a-z0-9_-]*$";

  /** It goes into a SCIM filter. */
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

  /** One schema. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Schema(
      @Required
          @Pattern(NAME)
          @Size(max = 255)
          @JsonPropertyDescription("Its name: lower-case letters, digits and _-.")
          String name,
      @Size(max = 1000) @JsonPropertyDescription("A comment on it.") @Nullable String comment,
      @Size(max = 50) @JsonPropertyDescription("Its properties.") Map<String, String> properties) {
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
          @JsonPropertyDescription("Such as USE_CATALOG, USE_SCHEMA and SELECT.")
          List<String> privileges,
      @JsonPropertyDescription("One of its schemas. Default: the whole catalog.")
          @Nullable String schema) {}
}
