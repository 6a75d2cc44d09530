package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Api;
import dev.chandler.core.Impact;
import dev.chandler.core.Review.Detail;
import dev.chandler.tofu.PlannedResource;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Recognises that a server starts or stops to refuse the clients that do not use TLS. */
public final class TlsRequirement {
  /** The tag on a Database's instance that requires TLS. */
  public static final String TAG = Api.GROUP + "/tls";

  private static final Set<String> PARAMETERS = Set.of("rds.force_ssl", "require_secure_transport");

  private TlsRequirement() {}

  /** Whether RDS requires TLS in this family of parameter groups, unless a parameter lifts that. */
  public static boolean isDefaultIn(String family) {
    return family.matches("postgres(1[5-9]|[2-9]\\d)|aurora-postgresql(1[7-9]|[2-9]\\d)");
  }

  static Stream<Detail> details(PlannedResource resource) {
    return switch (resource.type()) {
      case "aws_db_instance" -> ofUpdate(resource, "tags." + TAG, it -> it.path("tags").has(TAG));
      case "aws_db_parameter_group", "aws_rds_cluster_parameter_group" ->
          resource.isCreated()
              ? ofNewGroup(resource.after())
              : ofUpdate(resource, "parameter", TlsRequirement::isRequiredBy);
      case "aws_elasticache_replication_group" ->
          ofUpdate(
              resource,
              "transit_encryption_mode",
              it -> it.path("transit_encryption_mode").asText().equals("required"));
      default -> Stream.empty();
    };
  }

  private static Stream<Detail> ofUpdate(
      PlannedResource resource, String path, Predicate<JsonNode> requires) {
    if (resource.isCreated()
        || resource.isDeleted()
        || resource.isComputed(path)
        || resource.isUnknown(path)) {
      return Stream.empty();
    }
    return detail(path, requires.test(resource.before()), requires.test(resource.after()));
  }

  /** A new group takes no access away, but it may lift what RDS would have required. */
  private static Stream<Detail> ofNewGroup(JsonNode group) {
    return isDefaultIn(group.path("family").asText())
        ? detail("parameter", true, isRequiredBy(group))
        : Stream.empty();
  }

  private static boolean isRequiredBy(JsonNode group) {
    return group
        .path("parameter")
        .valueStream()
        .filter(it -> PARAMETERS.contains(it.path("name").asText()))
        .findFirst()
        .map(it -> it.path("value").asText().matches("(?i)1|on|true"))
        .orElseGet(() -> isDefaultIn(group.path("family").asText()));
  }

  private static Stream<Detail> detail(String path, boolean wasRequired, boolean isRequired) {
    return wasRequired == isRequired
        ? Stream.empty()
        : Stream.of(new Detail(path, Impact.onAccess(!isRequired, isRequired), List.of()));
  }
}
