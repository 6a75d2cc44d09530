package dev.chandler.kinds.aws;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.CloudSpec;
import dev.chandler.core.Context;
import java.util.Map;

/**
 * Where an object lives in AWS, and under what name and tags.
 *
 * @param save the defaults that were chosen, so that a later edit of the Account moves nothing
 */
public record Placement(
    CloudAccount account,
    String region,
    String name,
    Map<String, String> tags,
    Map<String, String> save) {
  /**
   * Places an object.
   *
   * @param maxLength the service's limit on names
   */
  public static Placement of(CloudSpec spec, Context context, int maxLength) {
    var account = context.outputsOf(CloudAccount.of(spec)).as(CloudAccount.class);
    var name =
        context
            .saved()
            .getOrDefault(
                "name", CloudNames.derive(account.namePrefix(), context.address(), maxLength));
    var region = context.saved().getOrDefault("region", account.region());
    return new Placement(
        account,
        requireNonNullElse(spec.region(), region),
        requireNonNullElse(spec.name(), name),
        Tags.merge(spec.tags(), account.tags(), context.address()),
        Map.of("name", name, "region", region));
  }

  public Connection connection() {
    return account.connection().in(region);
  }
}
