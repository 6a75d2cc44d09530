package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A workspace, its metastore, and who administers them. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record LakehouseSpec(
    @Default(CloudSpec.DEFAULT_ACCOUNT)
        @Size(min = 1, max = 253)
        @JsonPropertyDescription("The Account to use. It cannot be changed once it is set.")
        String account,
    @Pattern(CloudSpec.REGION)
        @Size(max = 32)
        @JsonPropertyDescription(
            "The AWS region, such as eu-west-1. Default: the Account's. It cannot be changed once it is set.")
        @Nullable String region,
    @Pattern("^[A-Za-z0-9][A-Za-z0-9 _.-]*$")
        @Size(max = 100)
        @JsonPropertyDescription(
            "The workspace's name: letters, digits, spaces and _.-. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 100)
        @JsonPropertyDescription(
            "The Preset to take defaults from. For the Preset cache.small, write small.")
        @Nullable String preset,
    @Size(max = 30) @JsonPropertyDescription("AWS tags. The Account's tags win over these.")
        Map<String, String> tags,
    @Default("Retain")
        @JsonPropertyDescription(
            "What deleting the object does. Retain keeps all its resources, and an object with the same name can use them again. Delete destroys the workspace, and also the metastore if this Lakehouse created it.")
        DeletionPolicy deletionPolicy,
    @JsonPropertyDescription(
            "Takes over the workspace that has spec.name, with the storage and network that it has, once the plan is approved.")
        @Nullable Boolean adopt,
    @JsonPropertyDescription("Pauses all work in AWS and Databricks, deletion too.")
        @Nullable Boolean suspend,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "The name of a Secret in chandler-system with an account admin's account_id, client_id and client_secret. Default: databricks.")
        String databricks,
    @JsonPropertyDescription(
            "A label selector for the namespaces that may have Catalogs in it. Write {} for every namespace. Default: none.")
        @Nullable NamespaceSelector namespaces,
    @JsonPropertyDescription(
            "The VPC's id, or its tag Name. Default: the Account's network. It cannot be changed once the workspace runs.")
        @Nullable String vpc,
    @Size(max = 16)
        @JsonPropertyDescription(
            "The ids, or the tags Name, of private subnets in two or more zones. Default: the Account's. It cannot be changed once the workspace runs.")
        List<String> subnets,
    @JsonPropertyDescription(
            "The name of an existing credential configuration. Default: Chandler creates one, with a cross-account role. It cannot be changed once the workspace runs.")
        @Nullable String credentialsId,
    @Pattern("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$")
        @Size(max = 64)
        @JsonPropertyDescription(
            "The start of the workspace's host, after the account's prefix: lower-case letters, digits and hyphens. Default: Databricks chooses. It cannot be changed once the workspace runs.")
        @Nullable String deploymentName,
    @JsonPropertyDescription("The group that administers the workspace and the metastore.")
        Admins admins,
    @JsonPropertyDescription(
            "Who owns a metastore that this Lakehouse creates. If the owner is Chandler, the admin group is granted every privilege instead. Default: Group.")
        Owner owner,
    @Pattern(CatalogSpec.NAME)
        @JsonPropertyDescription(
            "The name of the catalog that queries use if they name none. Default: Databricks' own.")
        @Nullable String defaultCatalog,
    @JsonPropertyDescription(
            "Lets the metastore's role read Databricks' sample data. Default: false.")
        Boolean sampleData,
    @Size(max = 1000) @JsonPropertyDescription("A comment on the metastore's root credential.")
        @Nullable String comment,
    @JsonPropertyDescription(
            "Whether its buckets keep old versions of objects. Default: false, since Delta tables keep their own history.")
        Boolean versioning,
    @JsonPropertyDescription(
            "Lets a deletion destroy buckets and a metastore that are not empty. It can be set after the deletion has begun. Default: false.")
        Boolean forceDestroy)
    implements PlacedSpec, SharedSpec {
  public LakehouseSpec {
    account = requireNonNullElse(account, CloudSpec.DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);
    databricks = requireNonNullElse(databricks, "databricks");
    subnets = requireNonNullElse(subnets, List.of());
    admins = requireNonNullElse(admins, new Admins(null, List.of(), List.of()));
    owner = requireNonNullElse(owner, Owner.Group);
    sampleData = requireNonNullElse(sampleData, false);
    versioning = requireNonNullElse(versioning, false);
    forceDestroy = requireNonNullElse(forceDestroy, false);
  }

  /** A group in the Databricks account, and the members that Chandler adds to it. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Admins(
      @Pattern(CatalogSpec.PRINCIPAL)
          @Size(max = 255)
          @JsonPropertyDescription(
              "The group's name, with no double quote or backslash. If the group exists, the members are added to it. Default: a name that Chandler generates.")
          @Nullable String group,
      @Size(max = 200)
          @JsonPropertyDescription("Users of the Databricks account, by their user names.")
          List<String> users,
      @Size(max = 200) @JsonPropertyDescription("Groups of the Databricks account.")
          List<String> groups) {
    public Admins {
      users = requireNonNullElse(users, List.of());
      groups = requireNonNullElse(groups, List.of());
    }
  }

  /** Who owns a metastore that the Lakehouse creates, spelled as in manifests. */
  public enum Owner {
    Group,
    Chandler
  }

  @Override
  public @Nullable NamespaceSelector sharedNamespaces() {
    return namespaces;
  }
}
