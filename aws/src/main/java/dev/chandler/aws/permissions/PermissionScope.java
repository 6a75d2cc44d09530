package dev.chandler.aws.permissions;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.EksCluster;
import dev.chandler.aws.CloudNames;
import dev.chandler.aws.Oidc;
import dev.chandler.aws.Permission;
import dev.chandler.core.Address;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills the placeholders in permissions from an AWS account's id and its Account's spec. */
public record PermissionScope(String partition, String accountId, AccountSpec spec) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");
  private static final String ANY = "example";
  private static final Address EXAMPLE = new Address("", "", "doctor", "", ANY);
  private static final int SHORTEST_NAME_LIMIT = 40;

  public String iamArn(String resource) {
    return "arn:" + partition + ":iam::" + accountId + ":" + resource;
  }

  public String providerArn(String issuer) {
    return Oidc.providerArn(partition, accountId, issuer);
  }

  public List<String> issuers() {
    return Oidc.issuers(spec.clusters());
  }

  /** The permission as a policy grants it: on every name that Chandler may use, in any region. */
  public Permission granted(Permission right) {
    return filled(
        right,
        placeholder ->
            switch (placeholder) {
              case "name", "lettered" -> Strings.nullToEmpty(spec.namePrefix()) + "*";
              case "any",
                  "anyAccount",
                  "cluster",
                  "clusterRegion",
                  "issuer",
                  "region",
                  "subdomain" ->
                  "*";
              default -> fixed(placeholder);
            });
  }

  /**
   * The permission as one call would use it: on a name that Chandler would derive, in the Account's
   * region.
   */
  public Permission example(Permission right) {
    var cluster = spec.clusters().stream().findFirst();
    return filled(
        right,
        placeholder ->
            switch (placeholder) {
              case "name" -> CloudNames.derive(spec.namePrefix(), EXAMPLE, SHORTEST_NAME_LIMIT);
              case "lettered" ->
                  CloudNames.deriveLettered(spec.namePrefix(), EXAMPLE, SHORTEST_NAME_LIMIT);
              case "any" -> ANY;
              case "anyAccount" -> accountId;
              case "cluster" -> cluster.map(EksCluster::name).orElse(ANY);
              case "clusterRegion" -> cluster.map(EksCluster::region).orElse(spec.region());
              case "issuer" -> issuers().stream().findFirst().map(Oidc::hostOf).orElse(ANY);
              case "region" -> spec.region();
              case "subdomain" -> "";
              default -> fixed(placeholder);
            });
  }

  private String fixed(String placeholder) {
    return switch (placeholder) {
      case "partition" -> partition;

      case "account" -> accountId;
      case "boundary" -> requireNonNull(spec.permissionsBoundary());
      case "stateKey" -> requireNonNull(requireNonNull(spec.state()).kmsKeyArn());
      default -> throw new IllegalArgumentException("No placeholder is named " + placeholder);
    };
  }

  private static Permission filled(Permission right, UnaryOperator<String> value) {
    return right.filled(
        text ->
            PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(value.apply(found.group(1)))));
  }
}
