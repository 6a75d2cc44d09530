package dev.chandler.aws;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Maps;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.Delivery;
import dev.chandler.api.EksCluster;
import dev.chandler.api.Network;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.ProviderSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Reference;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Provider;
import dev.chandler.tofu.source.AllowedProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.arns.Arn;
import software.amazon.awssdk.regions.Region;

/**
 * The outputs of an Account: its spec as last proven, and Chandler's identity in that AWS account.
 *
 * @param principal the ARN of the IAM user or role that Chandler acts as
 * @param snapshots patterns of the snapshots that the referring object's namespace may restore,
 *     besides its own
 * @param databaseHosts patterns of the hosts that that namespace may name in a server's Secret
 * @param namespaceSince when that namespace was created, in seconds since the epoch; null if a
 *     takeover has vouched for it. Anything older belongs to an earlier namespace of the same name.
 */
public record CloudAccount(
    String accountId,
    String principal,
    String region,
    @Nullable String roleArn,
    @Nullable String endpoint,
    @Nullable String namePrefix,
    Map<String, String> tags,
    @Nullable String permissionsBoundary,
    AccountSpec.@Nullable State state,
    @Nullable Network network,
    Map<String, Network> networks,
    List<String> snapshots,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> databaseHosts,
    List<EksCluster> clusters,
    @Nullable Delivery defaultDelivery,
    @Nullable String podIdentityAgent,
    @Nullable Long namespaceSince,
    List<String> regionsUsed,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ProviderSpec> providers) {
  public CloudAccount {
    networks = requireNonNullElse(networks, Map.of());
    snapshots = requireNonNullElse(snapshots, List.of());
    databaseHosts = requireNonNullElse(databaseHosts, List.of());
    clusters = requireNonNullElse(clusters, List.of());
    providers = requireNonNullElse(providers, List.of());
    regionsUsed = requireNonNullElse(regionsUsed, List.of(region));
  }

  private static final String PROVIDER = "registry.terraform.io/hashicorp/aws";
  private static final String PROVIDER_VERSION = "6.46.0";

  /** The provider that a Recipe's module may use. */
  public static final AllowedProvider MODULE_PROVIDER =
      new AllowedProvider("hashicorp", "aws", PROVIDER_VERSION);

  private static final List<String> SERVICES =
      List.of(
          "ec2",
          "eks",
          "elasticache",
          "iam",
          "kafka",
          "kms",
          "logs",
          "rds",
          "s3",
          "s3control",
          "secretsmanager",
          "sns",
          "sqs",
          "sts");

  /**
   * The provider's default is 25, which holds a worker for many minutes. The stage pipeline retries
   * instead.
   */
  private static final int PROVIDER_RETRIES = 4;

  public static Reference of(PlacedSpec spec) {
    return ReferenceResolver.accountOf(spec);
  }

  /** The delivery that a new Identity gets, unless its spec names another. */
  public Delivery deliveryForNew() {
    return defaultDelivery != null
        ? defaultDelivery
        : Stream.of(Delivery.values()).filter(it -> it.worksIn(clusters)).findFirst().orElseThrow();
  }

  public Connection connection() {
    return new Connection(region, roleArn, endpoint);
  }

  public Optional<Network> networkIn(String where) {
    return Optional.ofNullable(networks.getOrDefault(where, where.equals(region) ? network : null));
  }

  /** Whether the SDK or the Account's spec has this region. */
  public boolean knowsRegion(String where) {
    return where.equals(region)
        || networks.containsKey(where)
        || Region.regions().stream().map(Region::id).anyMatch(where::equals);
  }

  public String partition() {
    return Arn.fromString(principal).partition();
  }

  /**
   * The provider block for an OpenTofu module. It sets the region, and the endpoint of every
   * service, since a module may call any service and need not set a region on its resources.
   *
   * @throws Failure if there is no such region
   */
  public Provider providerForModules(String where) {
    if (!knowsRegion(where)) {
      throw Failure.invalid(
          "spec.region",
          where + " is not a region that Chandler knows",
          "If it is new, list it in the Account's spec.networks.");
    }
    return new Provider(
        PROVIDER,
        PROVIDER_VERSION,
        provider().settings().and("region", where),
        endpoint == null ? Map.of() : Map.of("AWS_ENDPOINT_URL", endpoint),
        !where.equals(region));
  }

  /** The connection to the account and region that a provider block points at. */
  static Connection connectionOf(Provider provider) {
    var settings = provider.settings().values();
    return new Connection(
        (String) requireNonNull(settings.get("region")),
        settings.get("assume_role") instanceof Block role
            ? (String) role.values().get("role_arn")
            : null,
        settings.get("endpoints") instanceof Block endpoints
            ? (String) endpoints.values().get("sts")
            : null);
  }

  static String accountIdOf(Provider provider) {
    return provider.settings().values().get("allowed_account_ids") instanceof List<?> ids
        ? String.valueOf(ids.getFirst())
        : "";
  }

  public Provider provider() {
    var settings =
        Block.of("region", region)
            .and("allowed_account_ids", List.of(accountId))
            .and("max_retries", PROVIDER_RETRIES);
    if (roleArn != null) {
      settings =
          settings.and(
              "assume_role", Block.of("role_arn", roleArn).and("session_name", Aws.SESSION_NAME));
    }
    if (endpoint != null) {
      var endpoints = new Block(Maps.toMap(SERVICES, _ -> endpoint));
      settings = settings.and("endpoints", endpoints).and("s3_use_path_style", true);
    }
    return new Provider(PROVIDER, PROVIDER_VERSION, settings);
  }
}
