package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Impact;
import dev.chandler.core.Review.Detail;
import dev.chandler.core.Review.Line;
import dev.chandler.core.Review.Sign;
import dev.chandler.tofu.PlannedResource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What attaching or detaching a managed policy does, as far as its ARN tells. */
final class ManagedPolicies {
  /**
   * The AWS managed policies that only deny. Any other AWS managed policy is taken to grant access,
   * without being read.
   */
  private static final Pattern DENYING =
      Pattern.compile(
          "arn:[\\w-]+:iam::aws:policy/(.*/)?(AWSCompromisedKeyQuarantine\\w*|AWSDenyAll)");

  private ManagedPolicies() {}

  /** Whether a policy only denies. Empty for a customer's policy, which would have to be read. */
  static Optional<Boolean> onlyDenies(String arn) {
    return Optional.of(DENYING.matcher(arn).matches())
        .filter(_ -> arn.contains(":iam::aws:policy/"));
  }

  /** Reviews the policies that a resource attaches. A role's own list counts only in an update. */
  static Stream<Detail> details(PlannedResource resource) {
    return Stream.of("policy_arn", "policy_arns", "managed_policy_arns")
        .filter(it -> resource.type().startsWith("aws_iam_") && !resource.isComputed(it))
        .filter(it -> !(resource.isDeleted() && it.startsWith("managed_")))
        .map(it -> new Detail(it, Set.of(), lines(resource, it)))
        .filter(it -> !it.lines().isEmpty());
  }

  private static List<Line> lines(PlannedResource resource, String argument) {
    var before = arns(resource.before().path(argument));
    var after = arns(resource.after().path(argument));
    return Stream.of(
            before.stream().filter(it -> !after.contains(it)).map(it -> line(Sign.REMOVED, it)),
            after.stream().filter(it -> !before.contains(it)).map(it -> line(Sign.ADDED, it)),
            Stream.of(line(Sign.ADDED, "a policy that is known only after apply"))
                .filter(_ -> resource.isUnknown(argument)))
        .flatMap(it -> it)
        .toList();
  }

  private static List<String> arns(JsonNode value) {
    return Grants.texts(value).filter(it -> it.startsWith("arn:")).toList();
  }

  /** A customer's policy may both allow and deny. */
  private static Line line(Sign sign, String arn) {
    return new Line(
        sign,
        arn,
        onlyDenies(arn)
            .map(denies -> denies == (sign == Sign.REMOVED))
            .map(widens -> Impact.onAccess(widens, !widens))
            .orElse(Impact.EITHER_WAY));
  }
}
