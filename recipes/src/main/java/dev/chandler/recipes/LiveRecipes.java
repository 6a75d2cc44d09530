package dev.chandler.recipes;

import dev.chandler.aws.NamedLookup.Seen;
import dev.chandler.aws.live.LiveType;
import dev.chandler.aws.live.Site;
import dev.chandler.core.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The main resources of the built-in Recipes, for {@code chandler import aws}. An adoption keeps
 * whatever else they have. A distribution is not among them, since its headers may hold a secret.
 */
public final class LiveRecipes {
  private static final String KIND = "Resource";
  private static final String HERE = ":[^:]+:\\d+:";

  public static final List<LiveType> TYPES =
      List.of(
          named(
              "aurora-cluster",
              "aws_rds_cluster",
              "cluster_identifier",
              "rds" + HERE + "cluster:(.+)"),
          named(
              "dynamodb-table", "aws_dynamodb_table", "name", "dynamodb" + HERE + "table/([^/]+)"),
          named("ecr-repository", "aws_ecr_repository", "name", "ecr" + HERE + "repository/(.+)"),
          named(
              "kinesis-stream", "aws_kinesis_stream", "name", "kinesis" + HERE + "stream/([^/]+)"),
          named(
              "log-group",
              "aws_cloudwatch_log_group",
              "name",
              "logs" + HERE + "log-group:([^:]+)(?::[*])?"),
          named(
              "opensearch-domain",
              "aws_opensearch_domain",
              "domain_name",
              "es" + HERE + "domain/(.+)"),
          new LiveType(
              "kms-key",
              KIND,
              "aws_kms_key",
              "",
              LiveRecipes::key,
              (_, name, main) ->
                  List.of(
                      Site.found(
                          "aws_kms_alias",
                          name,
                          Map.of(
                              "name",
                              "alias/" + name,
                              "target_key_id",
                              main.path("key_id").asText())))),
          new LiveType(
              "secret",
              KIND,
              "aws_secretsmanager_secret",
              "secretsmanager" + HERE + "secret:(.+)-\\w{6}",
              LiveRecipes::secret,
              LiveType.Satellites.NONE));

  private LiveRecipes() {}

  /** A type that is imported by its name, which is in this attribute. */
  private static LiveType named(String recipe, String type, String attribute, String arn) {
    LiveType.Finder finder =
        (site, name) -> {
          try {
            return site.attributes(type, name)
                .filter(it -> it.path(attribute).asText().equals(name))
                .flatMap(
                    found ->
                        Seen.of(
                            name,
                            found.path("tags").propertyStream().toList(),
                            it -> it.getKey(),
                            it -> it.getValue().asText()));
          } catch (Failure failure) {
            if (ImportLookup.NOT_FOUND.matcher(failure.message()).find()) {
              return Optional.empty();
            }
            throw failure;
          }
        };
    return new LiveType(recipe, KIND, type, arn, finder, LiveType.Satellites.NONE);
  }

  /** A key's name is its alias, which has no tags. */
  private static Optional<Seen> key(Site site, String name) {
    var kms = site.aws().kms(site.connection());
    var id = kms.describeKey(it -> it.keyId("alias/" + name)).keyMetadata().keyId();
    return Seen.of(
        id,
        kms.listResourceTagsPaginator(it -> it.keyId(id)).tags().stream().toList(),
        it -> it.tagKey(),
        it -> it.tagValue());
  }

  /** Only a secret's description is read, and never its value. */
  private static Optional<Seen> secret(Site site, String name) {
    var found = site.aws().secrets(site.connection()).describeSecret(it -> it.secretId(name));
    return found.deletedDate() != null || !found.name().equals(name)
        ? Optional.empty()
        : Seen.of(found.arn(), found.tags(), it -> it.key(), it -> it.value());
  }
}
