package dev.chandler.kinds.aws;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.CloudSpec;
import dev.chandler.core.Context;
import dev.chandler.core.Failure;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    checkPrefix(spec, account, context);
    var region = context.saved().getOrDefault("region", account.region());
    return new Placement(
        account,
        requireNonNullElse(spec.region(), region),
        requireNonNullElse(spec.name(), name),
        Tags.merge(spec.tags(), account.tags(), context.address()),
        Map.of("name", name, "region", region));
  }

  /** A name that is adopted, or already in use by this object, cannot be changed to fit. */
  private static void checkPrefix(CloudSpec spec, CloudAccount account, Context context) {
    var name = spec.name();
    var prefix = account.namePrefix();
    if (name != null
        && prefix != null
        && !name.startsWith(prefix)
        && !spec.adopts()
        && !context.proven().text("name").equals(Optional.of(name))) {
      throw Failure.permanent(
          Reason.InvalidSpec,
          "spec.name: Account " + spec.account() + " needs names to start with " + prefix,
          "Declare this object again with such a name, or with none.");
    }
  }

  /** What is wrong in the fields that every kind has. */
  public static List<Problem> problems(CloudSpec spec, Overrides overrides) {
    var problems = new ArrayList<>(Tags.problems(spec.tags()));
    problems.addAll(overrides.problems(spec));
    if (spec.adopts() && spec.name() == null) {
      problems.add(new Problem("spec.adopt", "needs spec.name, which says what to adopt"));
    }
    return problems;
  }

  public Connection connection() {
    return account.connection().in(region);
  }
}
