package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An OpenTofu module, and the terms on which teams may use it. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record RecipeSpec(
    @Required @JsonPropertyDescription("The module: exactly one of files, git and oci.")
        ModuleSource module,
    @JsonPropertyDescription(
            "A label selector for the namespaces that may use it. Write {} for every namespace. Default: none.")
        @Nullable NamespaceSelector namespaces,
    @Size(max = 200) @JsonPropertyDescription("The variables that teams may set. Default: none.")
        List<String> inputs,
    @Size(max = 20)
        @JsonPropertyDescription(
            "The variables that teams may fill from another object of their namespace. Default: none.")
        Map<String, InputFrom> inputsFrom,
    @Size(max = 20)
        @JsonPropertyDescription(
            "The inputs that name a resource which already exists. A team can give only a name that its Account's allowedNames grants, and never that of another object's resource. Default: none.")
        Map<String, Existing> existing,
    @JsonPropertyDescription(
            "Values for the module's variables. If a variable is also an input, this is its default. Plans show these values, so do not put a secret here.")
        @Nullable ObjectNode values,
    @Size(max = 50)
        @JsonPropertyDescription(
            "The variables that are set to null, in place of the module's default. A null in values would not survive kubectl apply.")
        List<String> nulls,
    @Size(max = 20)
        @JsonPropertyDescription(
            "The variables that teams may fill from a Secret of their namespace. Default: none.")
        List<String> secretInputs,
    @Size(max = 20)
        @JsonPropertyDescription(
            "Values that come from Secrets in chandler-system, such as api_key: {name: vendor, key: key}. If a variable is also a secret input, this is its default.")
        Map<String, SecretKeyRef> secretValues,
    @Size(max = 10)
        @JsonPropertyDescription(
            "Where each of the module's configuration_aliases for AWS leads, such as aws.replica: {region: eu-west-2}. All use the Resource's Account.")
        Map<String, Alias> aliases,
    @Size(max = 50)
        @JsonPropertyDescription(
            "Which variables receive the facts that Chandler supplies, such as the name and the VPC. Default: each fact goes to the variable with the same name in snake case, such as vpc_id, if the module has one.")
        Map<String, Fact> given,
    @Size(max = 100)
        @JsonPropertyDescription(
            "The Secret's keys, each with the name of the module's output that it holds.")
        Map<String, String> outputs,
    @JsonInclude(JsonInclude.Include.NON_NULL)
        @Size(max = 200)
        @JsonPropertyDescription(
            "The resources whose loss needs an approval, each as a type, or as an address with no index. Default: all of them.")
        @Nullable List<String> holdsData,
    @Size(max = 50)
        @JsonPropertyDescription(
            "Further attributes whose change discards data, and so waits for approval. Chandler knows those of common types, such as a retention.")
        List<Lossy> lossy,
    @Size(max = 20)
        @JsonPropertyDescription(
            "How to import each resource that has a name, starting with the main one. Chandler needs these to recover from a crash, and to let teams choose a name or adopt.")
        List<Import> imports,
    @JsonPropertyDescription(
            "What stays as it is when a Resource adopts something by its name. Default: nothing, so the resource gets all of the module's settings.")
        @Nullable AdoptionTerms adoption,
    @JsonPropertyDescription(
            "What an Identity's access to a Resource allows. ReadWrite is both lists.")
        @Nullable Access access,
    @Pattern("^[a-z0-9][a-z0-9.-]*$")
        @Size(max = Api.MAX_NAME_LENGTH)
        @JsonPropertyDescription(
            "The value of the Secret's key named type, for servicebinding.io. Default: the Recipe's name.")
        @Nullable String type,
    @Min(20)
        @Max(255)
        @JsonPropertyDescription("The longest name that the module may be given. Default: 63.")
        Integer maxNameLength,
    @JsonPropertyDescription(
            "How quickly a change to this Recipe is rolled out to the Resources that use it.")
        Rollout rollout)
    implements SharedSpec, RolloutSpec {

  static final String AWS_TYPE = "^aws_[a-z0-9_]{1,100}$";

  public RecipeSpec {
    module = requireNonNullElse(module, ModuleSource.NONE);
    inputs = requireNonNullElse(inputs, List.of());
    inputsFrom = requireNonNullElse(inputsFrom, Map.of());
    nulls = requireNonNullElse(nulls, List.of());
    secretInputs = requireNonNullElse(secretInputs, List.of());
    secretValues = requireNonNullElse(secretValues, Map.of());
    aliases = requireNonNullElse(aliases, Map.of());
    existing = requireNonNullElse(existing, Map.of());
    given = requireNonNullElse(given, Map.of());
    outputs = requireNonNullElse(outputs, Map.of());
    lossy = requireNonNullElse(lossy, List.of());
    imports = requireNonNullElse(imports, List.of());
    maxNameLength = requireNonNullElse(maxNameLength, 63);
    rollout = requireNonNullElse(rollout, Rollout.USUAL);
  }

  /**
   * This spec without the OpenTofu module's source, the namespace selector and the rollout
   * settings. They make no difference to a Resource that already has the module.
   */
  public RecipeSpec terms() {
    return terms(inputs, inputsFrom, values, imports);
  }

  /** The {@link #terms} for a Resource that adopts, with the {@link #adoption}'s in their place. */
  public RecipeSpec termsOfAdoption() {
    var other = requireNonNullElse(adoption, AdoptionTerms.NONE);
    var fixed = requireNonNullElse(other.values(), JsonNodeFactory.instance.objectNode());
    var objects = new HashMap<>(inputsFrom);
    objects.keySet().removeIf(fixed::has);
    return terms(
        inputs.stream().filter(it -> !fixed.has(it)).toList(),
        objects,
        values == null ? fixed : values.deepCopy().setAll(fixed),
        other.imports().isEmpty() ? imports : other.imports());
  }

  private RecipeSpec terms(
      List<String> inputs,
      Map<String, InputFrom> inputsFrom,
      @Nullable ObjectNode values,
      List<Import> imports) {
    return new RecipeSpec(
        ModuleSource.NONE,
        null,
        inputs,
        inputsFrom,
        existing,
        values,
        nulls,
        secretInputs,
        secretValues,
        aliases,
        given,
        outputs,
        holdsData,
        lossy,
        imports,
        adoption,
        access,
        type,
        maxNameLength,
        Rollout.USUAL);
  }

  /**
   * A fact about a Resource that Chandler can pass to the OpenTofu module. Spelled as in manifests.
   */
  public enum Fact {
    Name,
    Tags,
    Region,
    VpcId,
    SubnetIds,
    ClientSecurityGroupIds,
    PermissionsBoundary,
    PolicyDocuments
  }

  /** A further configuration of the AWS provider. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Alias(
      @Pattern(CloudSpec.REGION) @JsonPropertyDescription("Its region. Default: the Resource's.")
          @Nullable String region) {}

  /** Which objects can fill a variable, and what the module needs of them. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record InputFrom(
      @Required
          @Size(min = 1, max = 10)
          @JsonPropertyDescription(
              "The kinds that a team may name: Bucket, Queue, Topic, Identity or Resource.")
          List<String> kinds,
      @Size(max = 20)
          @JsonPropertyDescription("For the kind Resource: the Recipes that it may be made from.")
          List<String> recipes,
      @Size(min = 1, max = 500)
          @JsonPropertyDescription(
              "The variable's value, made of the object's {{ arn }}, {{ name }} and {{ region }}, a Queue's {{ url }}, or the keys of a Resource's Secret. Default: {{ arn }}.")
          String value,
      @Size(max = 5)
          @JsonPropertyDescription(
              "Statements that the object is to add to its policy. Their condition values may use the keys of this Resource's own Secret, as in {{ arn }}.")
          List<PolicyStatement> statements) {

    public InputFrom {
      recipes = requireNonNullElse(recipes, List.of());
      value = requireNonNullElse(value, "{{ arn }}");
      statements = requireNonNullElse(statements, List.of());
    }
  }

  /** What an input names, and how Chandler looks that up to see whether it has an owner. */
  public record Existing(
      @Required
          @Pattern(AWS_TYPE)
          @JsonPropertyDescription("The resource's type, such as aws_secretsmanager_secret.")
          String type,
      @Size(min = 1, max = 500)
          @JsonPropertyDescription(
              "The id that tofu import takes, as in imports. Here {{ name }} is the input. Default: {{ name }}.")
          String id) {
    public Existing {
      id = requireNonNullElse(id, "{{ name }}");
    }
  }

  /** How to import a resource of the OpenTofu module by its name. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Import(
      @Required
          @Pattern(
              "^(module[.][A-Za-z0-9_-]+(\\[[0-9]+\\])?[.])*aws_[a-z0-9_]+[.][A-Za-z0-9_-]+(\\[[0-9]+\\])?$")
          @Size(max = 500)
          @JsonPropertyDescription(
              "The address of a resource that the module always creates, such as aws_dynamodb_table.this[0].")
          String to,
      @Required
          @Size(min = 1, max = 500)
          @JsonPropertyDescription(
              "The id that tofu import takes, made of {{ name }}, {{ region }}, {{ accountId }} and {{ partition }}.")
          String id,
      @JsonPropertyDescription(
              "Has Chandler turn the resource's deletion protection off just before a deletion that it has admitted. Only for aws_dynamodb_table and aws_rds_cluster. Default: false.")
          @Nullable Boolean unprotect) {}

  /** The IAM statements that each level of access grants. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Access(
      @Size(max = 20)
          @JsonPropertyDescription(
              "The statements for the level Read. Their resources and condition values may use the Secret's keys, as in {{ arn }}/index/*.")
          List<IdentitySpec.InlineStatement> read,
      @Size(max = 20)
          @JsonPropertyDescription("The statements for the level Write, in the same form.")
          List<IdentitySpec.InlineStatement> write) {
    public static final Access NONE = new Access(List.of(), List.of());

    public Access {
      read = requireNonNullElse(read, List.of());
      write = requireNonNullElse(write, List.of());
    }
  }

  /** An attribute whose change discards data. */
  public record Lossy(
      @Required
          @JsonPropertyDescription("A resource type, or an address in the module with no index.")
          String resource,
      @Required
          @Pattern("^[a-z0-9_]+([.][a-z0-9_]+)*$")
          @JsonPropertyDescription(
              "The resource's attribute. A dot leads into a block, as in ttl.enabled.")
          String attribute,
      @Required
          @JsonPropertyDescription(
              "Which change discards data. Shortens is like Decreases, but treats 0 or no value as for ever.")
          Loss when) {}

  /** Which change of an attribute discards data, spelled as in manifests. */
  public enum Loss {
    Decreases,
    Shortens,
    Increases,
    TurnsOn,
    TurnsOff,
    Changes
  }

  @Override
  public @Nullable NamespaceSelector sharedNamespaces() {
    return namespaces;
  }
}
