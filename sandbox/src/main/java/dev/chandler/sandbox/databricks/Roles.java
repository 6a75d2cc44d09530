package dev.chandler.sandbox.databricks;

import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** IAM roles as Databricks sees them: one that is new or changed does not work for a while. */
final class Roles {
  private static final Pattern ARN = Pattern.compile("arn:aws:iam::\\d{12}:role/[\\w+=,.@/-]+");

  private final AwsView aws;
  private final Propagation propagation;
  private final InstantSource clock;
  private final Set<String> named = new HashSet<>();

  Roles(AwsView aws, Propagation propagation, InstantSource clock) {
    this.aws = aws;
    this.propagation = propagation;
    this.clock = clock;
  }

  AwsView aws() {
    return aws;
  }

  /**
   * Validates the format of a role's ARN, and starts to track the role, so that {@link
   * Simulator#nextEffect} includes changes to it.
   */
  String accept(String arn) {
    if (!ARN.matcher(arn).matches()) {
      throw Refusal.invalid("'" + arn + "' is not the ARN of an IAM role.");
    }
    named.add(arn);
    return arn;
  }

  boolean mayAssume(Cache cache, String principal, String role, String externalId) {
    return arrival(accept(role), cache).filter(it -> !it.isAfter(clock.instant())).isPresent()
        && aws.mayAssume(principal, role, externalId);
  }

  Stream<Instant> arrivals() {
    return named.stream()
        .flatMap(role -> Stream.of(Cache.values()).flatMap(it -> arrival(role, it).stream()));
  }

  private Optional<Instant> arrival(String role, Cache cache) {
    var name = role.substring(role.lastIndexOf('/') + 1);
    return aws.unchangedSince(role)
        .map(it -> it.plus(propagation.lag().of(Lag.Change.ROLE, name, cache)));
  }
}
