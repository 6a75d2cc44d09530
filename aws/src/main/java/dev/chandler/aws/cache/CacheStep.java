package dev.chandler.aws.cache;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.NamedLookup;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Placement;
import dev.chandler.aws.ServerStep;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.elasticache.model.CacheCluster;
import software.amazon.awssdk.services.elasticache.model.ReplicationGroup;

/** Makes the replication group, and proves it by asking ElastiCache for its endpoint. */
record CacheStep(CacheStack wanted) implements ServerStep {
  /**
   * The key that stores the digest of the token that the group was created with. The group's
   * incarnation is appended once the group has been seen.
   */
  private static final String CREATED_WITH = "created-with";

  private static final String TOPIC = "notification_topic_arn";

  /**
   * The step's outputs.
   *
   * @param createdWith the digest of the group's first token, if Chandler created the group
   */
  record Served(
      String host,
      int port,
      boolean tls,
      boolean clustered,
      String incarnation,
      String createdWith) {}

  @Override
  public Placement place() {
    return wanted.place();
  }

  @Override
  public Stack stack() {
    return new Stack(place().account().provider(), wanted.resources(), Map.of());
  }

  /**
   * A failed group's tags cannot be read, so only the Ledger or a derived name shows that it is
   * this object's.
   */
  @Override
  public Optional<Failed> failed(StepContext context) {
    var cloud = new CacheLookups(place());
    return cloud
        .settled()
        .filter(it -> it.status().equals(CacheLookups.FAILED))
        .filter(
            _ ->
                context.stored(CREATED).isPresent()
                    || context.ledger().lineage().generated(place().name()))
        .map(
            _ ->
                new Failed(
                    "Cache "
                        + place().name()
                        + " is "
                        + CacheLookups.FAILED
                        + ", and its events in AWS say why",
                    Map.of(),
                    () ->
                        cloud
                            .api()
                            .deleteReplicationGroup(it -> it.replicationGroupId(place().name()))));
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return failed(context)
        .map(it -> deletion(it, context))
        .orElseGet(() -> ServerStep.super.planRemoval(context));
  }

  @Override
  public Stack fitted(StepContext context, Planner.Goal goal) {
    var cloud = new CacheLookups(place());
    var spec = wanted.spec();
    var stack = stack();
    if (goal == Planner.Goal.PRESENT) {
      ServerStep.checkIsNoObjects(spec.parameterGroup(), cloud::parameterGroup);
      stack =
          new CacheStep(
                  new CacheStack(
                      spec,
                      place(),
                      wanted.token(),
                      cloud.atDefault(spec.parameters(), EngineFamily.of(spec))))
              .stack();
    }
    var group = cloud.settled().filter(cloud::isClaimed).orElse(null);
    if (group == null) {
      return stack;
    }
    var snapshot =
        spec.finalSnapshot() ? place().name() + "-final-" + CacheLookups.incarnation(group) : "";
    var main = stack.main().removedWith(Block.of("final_snapshot_identifier", snapshot));
    if (goal == Planner.Goal.PRESENT) {
      checkReachable(group);
      var member = cloud.member(group).orElse(null);
      main = member == null ? main : withTopicOf(member, fittedTo(member, main, context));
      if (member != null && !spec.applyImmediately()) {
        main =
            main.ignoring(
                ServerStep.deferred(
                    main, CacheLookups.pending(group, member), "engine", "parameter_group_name"));
        stack = stack.plus(stillInUse(member));
      }
    }
    return stack.withMain(main);
  }

  /**
   * Keeps a later version that AWS or a person has upgraded the cache to. The provider would plan
   * going back as a replacement.
   */
  private Resource fittedTo(CacheCluster member, Resource main, StepContext context) {
    var spec = wanted.spec();
    var sized =
        spec.nodeType() == null && Overrides.isUnset(spec, "node_type")
            ? main.with(
                "node_type", CacheStack.DEFAULT_TYPE.of(member.cacheNodeType(), place().region()))
            : main;
    var applied =
        context.ledger().entry().lastAppliedBasis().flatMap(it -> it.spec().text("engineVersion"));
    var asksToGoBack =
        applied.filter(it -> ServerStep.compareVersions(spec.engineVersion(), it) < 0).isPresent();
    if (asksToGoBack || !isLater(member)) {
      return sized;
    }
    if (!EngineFamily.of(member.engine(), member.engineVersion())
        .name()
        .equals(EngineFamily.of(spec).name())) {
      throw Failure.invalid(
          "spec.engineVersion",
          "the cache has been upgraded outside Chandler, and ElastiCache cannot downgrade it",
          "Nothing has been changed. Write engine: %s and engineVersion: \"%s\"."
              .formatted(
                  member.engine(), EngineFamily.asInSpec(member.engine(), member.engineVersion())));
    }
    return sized.ignoring(List.of("engine_version"));
  }

  /** The provider never reads a group's topic, and would set the same one again. */
  private static Resource withTopicOf(CacheCluster member, Resource main) {
    var present = member.notificationConfiguration();
    return present != null
            && "active".equals(present.topicStatus())
            && Objects.equals(present.topicArn(), main.arguments().values().get(TOPIC))
        ? main.unreadByImport(TOPIC)
        : main;
  }

  /** A spec's 6.x stands for any minor version of 6. */
  private boolean isLater(CacheCluster member) {
    var running = EngineFamily.asInSpec(member.engine(), member.engineVersion());
    var version = wanted.spec().engineVersion();
    return !(version.equals("6.x") && running.startsWith("6."))
        && ServerStep.compareVersions(running, version) > 0;
  }

  /**
   * Turns backups on for a cache in cluster mode. The provider would name a node to take them from,
   * which ElastiCache refuses in that mode.
   */
  private void startBackups() {
    var cloud = new CacheLookups(place());
    int days =
        Overrides.number(
            wanted.spec(), "snapshot_retention_limit", wanted.spec().backupRetentionDays());
    if (days > 0
        && cloud
            .settled()
            .filter(
                it ->
                    Boolean.TRUE.equals(it.clusterEnabled())
                        && requireNonNullElse(it.snapshotRetentionLimit(), 0) == 0)
            .isPresent()) {
      AwsErrors.write(
          "turning on the backups of " + place().name(),
          () ->
              cloud
                  .api()
                  .modifyReplicationGroup(
                      it -> it.replicationGroupId(place().name()).snapshotRetentionLimit(days)));
      throw Failure.inProgress("Cache " + place().name() + " is turning its backups on");
    }
  }

  /**
   * Refuses two changes that the provider would plan wrongly or not at all: removing the token, and
   * switching cluster mode.
   */
  private void checkReachable(ReplicationGroup group) {
    var spec = wanted.spec();
    if (Boolean.TRUE.equals(group.authTokenEnabled()) && !spec.auth()) {
      throw Failure.invalid(
          "spec.auth",
          "the cache has a token, and ElastiCache cannot remove one",
          "Set spec.auth and spec.tls to true.");
    }
    var clustered = Boolean.TRUE.equals(group.clusterEnabled());
    // The wanted mode may be unknown: a parameter group that the spec only names may turn cluster
    // mode on, and so may an adopted cache's group.
    var known =
        spec.clusterMode() != null
            || !clustered
            || (spec.parameterGroup() == null && !place().adopted());
    if (known && clustered != CacheStack.isClustered(spec)) {
      throw Failure.invalid(
          "spec.clusterMode",
          "is " + clustered + " for this cache, and cannot change",
          "Undo the edit, and declare a second Cache instead.");
    }
  }

  /** The parameter group of the version that keeps running until the maintenance window. */
  private Optional<Resource> stillInUse(CacheCluster member) {
    var running = EngineFamily.of(member.engine(), member.engineVersion());
    return Optional.of(wanted.parameterGroup(running).ignoring(List.of("parameter")))
        .filter(
            it ->
                !running.name().equals(EngineFamily.of(wanted.spec()).name())
                    && it.lookup() instanceof NamedLookup lookup
                    && lookup.isOurs());
  }

  @Override
  public Plan plan(StepContext context) {
    var creating = Set.of(Action.Verb.CREATE, Action.Verb.RECREATE, Action.Verb.REPLACE);
    return ServerStep.super
        .plan(context)
        .precededBy(
            change -> {
              if (verbOnMain(change).filter(creating::contains).isPresent()) {
                context.store(
                    CREATED_WITH, wanted.token() == null ? null : wanted.token().digest());
              } else if (verbOnMain(change).isPresent()) {
                startBackups();
              }
            });
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var cloud = new CacheLookups(place());
    var group = cloud.available();
    // Only the cloud knows the mode for sure, and each mode has only one of the two endpoints.
    var endpoint =
        Optional.ofNullable(group.configurationEndpoint())
            .or(() -> group.nodeGroups().stream().findFirst().map(it -> it.primaryEndpoint()))
            .orElse(null);
    if (endpoint == null) {
      return context
          .backoff()
          .waitUntilDeadline("Cache " + place().name() + " has no endpoint yet");
    }
    var served =
        new Served(
            endpoint.address(),
            endpoint.port(),
            Boolean.TRUE.equals(group.transitEncryptionEnabled()),
            group.configurationEndpoint() != null,
            CacheLookups.incarnation(group),
            createdWith(context, CacheLookups.incarnation(group)));
    var member = cloud.member(group);
    return new Progress.Done(
        Outputs.of(served)
            .plus(ServerStep.pending(CacheLookups.pending(group, member.orElse(null))))
            .plus(
                member
                    .filter(this::isLater)
                    .map(it -> ServerStep.laterVersion(it.engineVersion()))
                    .orElse(Outputs.NONE)));
  }

  private static String createdWith(StepContext context, String incarnation) {
    var suffix = "@" + incarnation;
    context
        .stored(CREATED_WITH)
        .filter(it -> !it.contains("@"))
        .ifPresent(digest -> context.store(CREATED_WITH, digest + suffix));
    return context
        .stored(CREATED_WITH)
        .filter(it -> it.endsWith(suffix))
        .map(it -> it.replace(suffix, ""))
        .orElse("");
  }
}
