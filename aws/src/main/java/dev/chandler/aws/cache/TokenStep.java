package dev.chandler.aws.cache;

import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.LoginStep;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.elasticache.model.AuthTokenUpdateStrategyType;
import software.amazon.awssdk.services.elasticache.model.ReplicationGroup;

/**
 * Gives a cache a new token with ROTATE, and later makes it the only token with SET.
 *
 * <p>A cache keeps its two latest tokens, so a ROTATE that is sent twice drops the token in use.
 * Each call is therefore first recorded in the Ledger with the time of the cache's last token
 * change. After a crash, that time shows whether the call arrived.
 */
record TokenStep(CacheLookups cloud, Password token, String incarnation, String createdWith)
    implements Step {
  private static final String IN_FORCE = "in-force";
  private static final String SENDING = "sending";

  /**
   * The digest of a replication group's latest token, and whether it is the only token that works.
   */
  private record Tokens(String incarnation, String latest, boolean alone) {}

  private record Sending(Tokens next, String lastChange) {}

  @Override
  public String fingerprint() {
    return Json.digest(List.of(token.digest(), token.alone(), incarnation));
  }

  @Override
  public Plan plan(StepContext context) {
    var group = incarnation.isEmpty() ? null : cloud.settled().orElse(null);
    if (group == null) {
      return Plan.nothing(Outputs.NONE);
    }
    var now = inForce(context, group);
    var strategy = needed(now).orElse(null);
    if (strategy == null) {
      return Plan.of(List.of(), () -> remember(context, now));
    }
    if (cloud.hasLaterToken(token)) {
      throw Failure.of(LoginStep.superseded("Cache " + cloud.place().name()));
    }
    var difference =
        new Action.Difference(
            strategy == AuthTokenUpdateStrategyType.SET ? "retire the old one" : "add the new one",
            "(sensitive)",
            "(sensitive)",
            false);
    return Plan.of(
        List.of(
            new Action(Action.Verb.UPDATE, "auth token", false, List.of(difference))
                .marked(Impact.onAccess(false, strategy == AuthTokenUpdateStrategyType.SET))),
        () -> {
          remember(context, now);
          var next =
              new Tokens(incarnation, token.digest(), strategy == AuthTokenUpdateStrategyType.SET);
          if (strategy == AuthTokenUpdateStrategyType.ROTATE && !cloud.isTaggedWith(token)) {
            cloud.tag(token);
            // A change of tags leaves the cache modifying, and it would refuse the token.
            throw Failure.inProgress(
                "Cache " + cloud.place().name() + " is recording that its token will change");
          }
          context.store(SENDING, Json.write(new Sending(next, lastChange(group))));
          send(strategy);
          return remember(context, next);
        });
  }

  private Optional<AuthTokenUpdateStrategyType> needed(Tokens now) {
    if (!now.latest().equals(token.digest())) {
      return Optional.of(AuthTokenUpdateStrategyType.ROTATE);
    }
    return Optional.of(AuthTokenUpdateStrategyType.SET).filter(_ -> token.alone() && !now.alone());
  }

  private Tokens inForce(StepContext context, ReplicationGroup group) {
    // During an adoption the user may try several tokens before one is right. None of them is to be
    // set on the cache.
    var recorded = context.stored(IN_FORCE).map(it -> Json.read(it, Tokens.class));
    var inherited =
        (recorded.isEmpty() || context.isNew())
            && createdWith.isEmpty()
            && token.found()
            && Boolean.TRUE.equals(group.authTokenEnabled());
    return context
        .stored(SENDING)
        .map(it -> Json.read(it, Sending.class))
        .filter(it -> !it.lastChange().equals(lastChange(group)))
        .map(Sending::next)
        .or(() -> recorded.filter(_ -> !inherited))
        .filter(it -> it.incarnation().equals(incarnation))
        .orElse(new Tokens(incarnation, inherited ? token.digest() : createdWith, true));
  }

  private static Outputs remember(StepContext context, Tokens tokens) {
    context.store(IN_FORCE, Json.write(tokens));
    context.store(SENDING, null);
    return Outputs.NONE;
  }

  private static String lastChange(ReplicationGroup group) {
    return String.valueOf(group.authTokenLastModifiedDate());
  }

  private void send(AuthTokenUpdateStrategyType strategy) {
    try {
      cloud
          .api()
          .modifyReplicationGroup(
              request ->
                  request
                      .replicationGroupId(cloud.place().name())
                      .authToken(token.value())
                      .authTokenUpdateStrategy(strategy)
                      .applyImmediately(true)
                      .overrideConfiguration(
                          call ->
                              call.addPlugin(
                                  client ->
                                      client.overrideConfiguration(
                                          client.overrideConfiguration().toBuilder()
                                              .retryStrategy(AwsRetryStrategy.doNotRetry())
                                              .build()))));
    } catch (SdkException e) {
      throw AwsErrors.triage("changing the token of " + cloud.place().name(), e);
    }
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var now = inForce(context, cloud.available());
    if (needed(now).isPresent()) {
      throw Failure.inProgress("Cache " + cloud.place().name() + " still takes an older token");
    }
    return new Progress.Done(new Outputs(Map.of(Outputs.OVERLAP, !now.alone())));
  }
}
