package dev.chandler.aws.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.ImportRequest.Found;
import dev.chandler.aws.AdoptableNames;
import dev.chandler.aws.Aws;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Connection;
import dev.chandler.aws.NamedLookup.Seen;
import dev.chandler.aws.Tags;
import dev.chandler.core.Json;
import dev.chandler.tofu.Provider;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Where one request reads, and what it may see there.
 *
 * @param adoptable the patterns of the names that the namespace may adopt, for a kind
 */
public record Site(
    AwsGateways gateways,
    CloudAccount account,
    String region,
    String namespace,
    Function<String, List<String>> adoptable) {
  /** AWS gives none of these back. They are dropped all the same, in case the provider does. */
  private static final Set<String> SECRET =
      Set.of(
          "auth_token",
          "master_password",
          "master_user_password",
          "password",
          "secret_binary",
          "secret_string");

  public Aws aws() {
    return gateways.aws();
  }

  public Connection connection() {
    return account.connection().in(region);
  }

  String arn(String service, String resource) {
    return String.join(
        ":", "arn", account.partition(), service, region, account.accountId(), resource);
  }

  boolean mayAdopt(String kind, String name) {
    return new AdoptableNames(adoptable.apply(kind)).covers(name);
  }

  /** Finds a resource, provided that the namespace may adopt it and that it is no object's. */
  Optional<Seen> find(LiveType type, String name) {
    return mayAdopt(type.kind(), name)
        ? AwsErrors.unlessAbsent("looking for it", () -> type.finder().find(this, name))
            .filter(it -> !it.tags().containsKey(Tags.OWNER))
        : Optional.empty();
  }

  /** A resource's attributes, from an import into a state that is thrown away. */
  public Optional<ObjectNode> attributes(String type, String id) {
    var isOfAKind = type.matches("aws_(db|elasticache|iam|msk|s3|sns|sqs)_.*");
    // The Account's usual provider is running already, but knows only the kinds' services.
    Provider provider = isOfAKind ? account.provider() : account.providerForModules(region);
    var where = isOfAKind && !type.startsWith("aws_iam_") ? "@" + region : "";
    return gateways
        .resources()
        .find(provider, type, id + where, AwsErrors::triage)
        .map(it -> Json.convert(it, ObjectNode.class));
  }

  /** A setting of a resource, if it is set. */
  Optional<Found> setting(String type, String name) {
    return attributes(type, name).map(it -> found(type, name, it));
  }

  /** A resource as an answer has it: with no secret, and none of what is not set. */
  public static Found found(String type, String name, Object attributes) {
    JsonNode tree = Json.convert(attributes, JsonNode.class).deepCopy();
    clean(tree);
    return new Found(type, name, tree.toString());
  }

  private static void clean(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.removeNulls().remove(SECRET);
    }
    node.forEachEntry(
        (field, value) -> {
          if (!field.matches("tags(_all)?")) {
            clean(value);
          }
        });
    if (node.isArray()) {
      node.forEach(Site::clean);
    }
  }
}
