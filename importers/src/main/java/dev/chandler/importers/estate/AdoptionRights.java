package dev.chandler.importers.estate;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.chandler.api.AccountSpec;
import dev.chandler.aws.Permission;
import dev.chandler.aws.Statement;
import dev.chandler.aws.permissions.AccountPermissions;
import dev.chandler.aws.permissions.PermissionScope;
import dev.chandler.core.Json;
import dev.chandler.operator.kinds.AllKinds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The permissions that an Account's role lacks for adoption, if it has those from {@code account
 * bootstrap}. Those cover only the names under the Account's prefix.
 */
record AdoptionRights(String account, AccountSpec spec, List<Draft> objects) {

  private static final Pattern NAME = Pattern.compile("\\{(name|lettered)}");

  /** The services in which Chandler makes nothing further for a resource, under its name. */
  private static final Set<String> SINGLE = Set.of("s3", "sqs", "sns", "iam");

  /** An IAM policy. Empty if the Account has no prefix, or every name is under it. */
  Optional<String> policy() {
    var prefix = Strings.nullToEmpty(spec.namePrefix());
    var outside =
        objects.stream()
            .filter(it -> it.account().equals(account) && it.spec().path("adopt").asBoolean())
            .flatMap(it -> it.taken().stream())
            .filter(it -> !it.type().matches("aws_(sns_topic_subscription|eks_.*)"))
            .filter(it -> !it.arn().isEmpty() && !nameOf(it).startsWith(prefix))
            .toList();
    if (outside.isEmpty()) {
      return Optional.empty();
    }
    var accountId =
        Stream.concat(Stream.ofNullable(spec.roleArn()), outside.stream().map(Instance::arn))
            .map(it -> part(it, 4))
            .filter(it -> !it.isEmpty())
            .findFirst()
            .orElse("*");
    var scope = new PermissionScope(outside.getFirst().partition(), accountId, spec);
    var statements =
        AccountPermissions.of(AllKinds.OFFLINE, spec).stream()
            .flatMap(it -> it.permissions(spec).stream())
            .distinct()
            .flatMap(it -> widened(it, outside, scope).stream())
            .toList();
    return Optional.of(Json.pretty(Map.of("Version", "2012-10-17", "Statement", statements)))
        .filter(_ -> !statements.isEmpty());
  }

  /** The permission, on those of the resources that are of its service. */
  private static Optional<Statement> widened(
      Permission right, List<Instance> resources, PermissionScope scope) {
    var service = part(right.resource(), 2);
    var arns =
        resources.stream()
            .filter(
                it -> NAME.matcher(right.resource()).find() && part(it.arn(), 2).equals(service))
            .map(AdoptionRights::nameOf)
            .flatMap(it -> SINGLE.contains(service) ? Stream.of(it) : Stream.of(it, it + "-*"))
            .map(
                name ->
                    right.filled(it -> NAME.matcher(it).replaceAll(Matcher.quoteReplacement(name))))
            .flatMap(it -> requireNonNull(scope.granted(it).allowed().resource()).stream())
            .distinct()
            .toList();
    var granted = scope.granted(right).allowed();
    return Optional.of(Statement.allow(granted.action(), arns))
        .filter(_ -> !arns.isEmpty())
        .map(it -> granted.condition() == null ? it : it.when(granted.condition()));
  }

  /** What a permission has in the place of the name. For a role, that includes its path. */
  private static String nameOf(Instance resource) {
    return resource.type().equals("aws_iam_role")
        ? resource.arn().replaceFirst("^[^/]*/", "")
        : Stream.of(
                "identifier",
                "replication_group_id",
                "cluster_name",
                "cluster_identifier",
                "domain_name",
                "name")
            .map(resource::text)
            .filter(it -> !it.isEmpty() && resource.arn().contains(it))
            .findFirst()
            .orElse(resource.arn().replaceFirst(".*:", ""));
  }

  private static String part(String arn, int index) {
    return Splitter.on(':').splitToStream(arn).skip(index).findFirst().orElse("");
  }
}
