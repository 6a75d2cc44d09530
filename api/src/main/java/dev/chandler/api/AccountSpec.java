package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How Chandler reaches an AWS account, and the settings that apply to everything created in it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record AccountSpec(
    @Required
        @Pattern(CloudSpec.REGION)
        @JsonPropertyDescription(
            "The default AWS region for the Account's objects, such as eu-west-1. Changing it does not move existing resources.")
        String region,
    @Pattern("^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9+=,.@_/-]+$")
        @JsonPropertyDescription(
            "The ARN of the IAM role that Chandler assumes to work in the account. Default: the operator's own credentials.")
        @Nullable String roleArn,
    @Pattern("^https?://[A-Za-z0-9._:/-]+$")
        @JsonPropertyDescription(
            "A URL to use for all AWS services, in Chandler and in pods, as for an emulator. Default: AWS's own endpoints.")
        @Nullable String endpoint,
    @JsonPropertyDescription(
            "A label selector for the namespaces that may use the account. Write {} for every namespace. Default: none.")
        @Nullable NamespaceSelector namespaces,
    @Pattern("^[a-z0-9][a-z0-9-]{0,19}$")
        @JsonPropertyDescription(
            "A prefix for every name in the cloud: up to 20 lower-case letters, digits and hyphens. Changing it does not rename existing resources.")
        @Nullable String namePrefix,
    @Size(max = 15) @JsonPropertyDescription("AWS tags for everything made in the account.")
        Map<String, String> tags,
    @Pattern("^arn:aws[a-z-]*:iam::([0-9]{12}|aws):policy/[A-Za-z0-9+=,.@_/-]+$")
        @JsonPropertyDescription(
            "The ARN of the IAM policy that is the permissions boundary of every role made in the account.")
        @Nullable String permissionsBoundary,
    @JsonPropertyDescription(
            "The existing resources that objects may take over with spec.adopt. Default: none.")
        List<Adoptable> adoptable,
    @JsonPropertyDescription(
            "An S3 bucket in which to keep the state of the Account's objects, so that it survives the loss of the cluster. Existing state is moved there. Default: state is kept in the cluster.")
        @Nullable State state,
    @JsonPropertyDescription(
            "The network for Caches, Databases and KafkaClusters in the Account's region. They cannot be created without it.")
        @Nullable Network network,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription("The networks in other regions, with the region as the key.")
        Map<String, Network> networks,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription(
            "The Presets that each kind must choose from, such as Cache: {default: small, allowed: [large]}. A kind that is not listed may use any Preset, or none.")
        Map<String, Presets> presets,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Size(max = 10)
        @JsonPropertyDescription(
            "The EKS clusters whose pods may get roles through IRSA or Pod Identity. Default: none, so pods get their credentials in Secrets.")
        List<EksCluster> clusters,
    @JsonPropertyDescription(
            "How pods receive credentials, for new Identities that do not choose. Default: WebIdentity if every cluster has an oidcIssuer, PodIdentity if some cluster has none, and Secret if no cluster is listed.")
        @Nullable Delivery defaultDelivery,
    @Pattern("^https?://[^ ]+$")
        @JsonPropertyDescription(
            "The URL at which pods reach the EKS Pod Identity Agent. Default: its IPv4 address.")
        @Nullable String podIdentityAgent,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription(
            "The existing roles that Identities, AWSIAMRoles and kiam's annotation may name. Default: none.")
        List<AllowedArn> allowedRoles,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription("The managed policies that Identities may list. Default: none.")
        List<AllowedArn> allowedPolicies,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription("What the statements of Identities may allow. Default: nothing.")
        List<AllowedStatement> allowedStatements,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription(
            "Whom the statements of Buckets, Queues and Topics may allow, and whom Identities may trust. Default: nobody.")
        List<AllowedPrincipal> allowedPrincipals,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription(
            "The hosts that the operator may connect to for a LogicalDatabase's serverSecret. Default: none.")
        List<AllowedHost> allowedDatabaseHosts,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Size(max = 50)
        @JsonPropertyDescription(
            "The OpenTofu providers that Recipes may use, beside those that come with Chandler. Default: none.")
        List<ProviderSpec> providers,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Size(max = 100)
        @JsonPropertyDescription(
            "The built-in Recipes that Resources may use, as chandler recipes lists them. Default: none.")
        List<String> recipes,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription(
            "The existing resources, such as secrets, that Resources may name in their inputs. One that belongs to an object is never allowed. Default: none.")
        List<AllowedName> allowedNames,
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Size(max = 200)
        @JsonPropertyDescription(
            "The most that each namespace may have in this Account. Every quota that selects a namespace applies to it. Default: none.")
        List<Quota> quotas,
    @JsonPropertyDescription(
            "The namespaces, such as those of pull requests, in which whatever is created is throwaway. Deleting such a namespace destroys its resources with their data, and leaves no snapshot. Default: none.")
        @Nullable Ephemeral ephemeral,
    @JsonPropertyDescription(
            "How quickly a change to this Account is rolled out to the objects that use it. A withdrawal of access always reaches them all at once.")
        @Nullable Rollout rollout)
    implements RolloutSpec {
  public AccountSpec {
    tags = requireNonNullElse(tags, Map.of());
    adoptable = requireNonNullElse(adoptable, List.of());
    networks = requireNonNullElse(networks, Map.of());
    presets = requireNonNullElse(presets, Map.of());
    clusters = requireNonNullElse(clusters, List.of());
    allowedRoles = requireNonNullElse(allowedRoles, List.of());
    allowedPolicies = requireNonNullElse(allowedPolicies, List.of());
    allowedStatements = requireNonNullElse(allowedStatements, List.of());
    allowedPrincipals = requireNonNullElse(allowedPrincipals, List.of());
    allowedDatabaseHosts = requireNonNullElse(allowedDatabaseHosts, List.of());
    providers = requireNonNullElse(providers, List.of());
    recipes = requireNonNullElse(recipes, List.of());
    allowedNames = requireNonNullElse(allowedNames, List.of());
    quotas = requireNonNullElse(quotas, List.of());
  }

  /**
   * Whether a namespace with these labels may use the Account. With no selector, no namespace may.
   */
  public boolean admits(Map<String, String> namespaceLabels) {
    return namespaces != null && namespaces.matches(namespaceLabels);
  }

  /** Permission for the selected namespaces to use an IAM role or policy. */
  public record AllowedArn(
      @Required
          @Pattern("^(arn:.+|[*])$")
          @JsonPropertyDescription("An ARN, in which * stands for any text.")
          String arn,
      @Required @JsonPropertyDescription("A label selector for the namespaces that may use it.")
          NamespaceSelector namespaces) {}

  /**
   * Permission for the selected namespaces to allow any of these actions on any of these resources.
   */
  public record AllowedStatement(
      @Required @Size(min = 1) @JsonPropertyDescription("IAM actions, such as dynamodb:Get*.")
          List<String> actions,
      @Required @Size(min = 1) @JsonPropertyDescription("ARNs, in which * stands for any text.")
          List<String> resources,
      @Required @JsonPropertyDescription("A label selector for the namespaces that may have it.")
          NamespaceSelector namespaces) {}

  /** Permission for the selected namespaces to give access to someone outside the cluster. */
  public record AllowedPrincipal(
      @Required
          @Pattern(
              "^([0-9]{12}|o-[a-z0-9]{10,32}|arn:.+|[a-z0-9*.-]+[.]amazonaws[.]com([.]cn)?|public|[*])$")
          @JsonPropertyDescription(
              "An AWS account's id, which also covers its roles and users; an organization's id; an ARN or a service, in which * stands for any text; or the word public. Only public lets a statement allow everyone.")
          String principal,
      @Required @JsonPropertyDescription("A label selector for the namespaces that may name it.")
          NamespaceSelector namespaces) {}

  /** Permission for the selected namespaces to have databases in a server. */
  public record AllowedHost(
      @Required
          @Pattern("^[a-z0-9*.-]{1,253}$")
          @JsonPropertyDescription(
              "A host's name or IPv4 address, in lower case and with no port. * stands for any text.")
          String host,
      @Required @JsonPropertyDescription("A label selector for the namespaces that may use it.")
          NamespaceSelector namespaces) {}

  /** Permission for the selected namespaces to name existing resources in a Resource's inputs. */
  public record AllowedName(
      @Required
          @Pattern(RecipeSpec.AWS_TYPE)
          @JsonPropertyDescription("A resource type, such as aws_secretsmanager_secret.")
          String type,
      @Required
          @Pattern("^[A-Za-z0-9/_+=.@*-]{1,512}$")
          @JsonPropertyDescription("A name, in which * stands for any text. It cannot be an ARN.")
          String name,
      @Required @JsonPropertyDescription("A label selector for the namespaces that may name it.")
          NamespaceSelector namespaces) {}

  /** The Presets that the objects of one kind may use. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Presets(
      @JsonProperty("default")
          @JsonPropertyDescription("The Preset for objects that do not name one.")
          @Nullable String fallback,
      @JsonPropertyDescription("The other Presets that objects may name.") List<String> allowed) {
    public Presets {
      allowed = requireNonNullElse(allowed, List.of());
    }
  }

  /** Permission for the selected namespaces to adopt existing resources. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Adoptable(
      @JsonPropertyDescription(
              "The kind that may adopt it. Write Snapshot to let a Database be restored from a snapshot of this name. Default: every kind, but not Snapshot, LogicalDatabase or DatabaseUser.")
          @Nullable String kind,
      @Required
          @Pattern("^([^*]+[*]?|[*])$")
          @JsonPropertyDescription("The resource's name in the cloud, or a prefix followed by *.")
          String name,
      @Required @JsonPropertyDescription("A label selector for the namespaces that may adopt it.")
          NamespaceSelector namespaces) {
    /** A pattern for cloud names must not hand out the databases of a shared server. */
    private static final Set<String> INSIDE_SERVERS = Set.of("LogicalDatabase", "DatabaseUser");

    /** The patterns of the names that the selected namespace's objects of a kind may adopt. */
    public static List<String> patterns(
        AccountSpec account, String objectKind, Predicate<NamespaceSelector> selected) {
      return account.adoptable().stream()
          .filter(it -> it.covers(objectKind, it.name(), selected))
          .map(Adoptable::name)
          .toList();
    }

    public static boolean covers(String pattern, String cloudName) {
      return pattern.endsWith("*")
          ? cloudName.startsWith(pattern.substring(0, pattern.length() - 1))
          : cloudName.equals(pattern);
    }

    public boolean covers(
        String objectKind, String cloudName, Predicate<NamespaceSelector> selected) {
      return covers(name, cloudName)
          && (kind == null ? !INSIDE_SERVERS.contains(objectKind) : kind.equals(objectKind))
          && selected.test(namespaces);
    }
  }

  /** The S3 bucket that holds the Ledgers of the Account's objects. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record State(
      @Required
          @Pattern(BucketSpec.NAME)
          @JsonPropertyDescription(
              "The name of an existing bucket, which should have versioning turned on. It cannot change once it is in use.")
          String bucket,
      @Pattern(CloudSpec.REGION)
          @JsonPropertyDescription(
              "The bucket's region, such as eu-west-1. Default: the Account's.")
          @Nullable String region,
      @JsonPropertyDescription("A KMS key with which S3 encrypts the state a second time.")
          @Nullable String kmsKeyArn) {}
}
