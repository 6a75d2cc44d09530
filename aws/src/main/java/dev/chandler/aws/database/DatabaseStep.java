package dev.chandler.aws.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.NamedLookup;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Placement;
import dev.chandler.aws.ServerStep;
import dev.chandler.aws.Tags;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.rds.model.DBInstance;

/** Makes the instance, and proves it by asking RDS for its endpoint. */
record DatabaseStep(DatabaseStack wanted, Address address) implements ServerStep {
  /** The step's outputs. */
  record Served(
      String host,
      int port,
      String engine,
      String database,
      String username,
      String incarnation,
      boolean requiresTls,
      boolean iamAuthentication,
      @Nullable String securityGroups) {}

  @Override
  public Placement place() {
    return wanted.place();
  }

  @Override
  public Stack stack() {
    return new Stack(place().account().provider(), wanted.resources(), Map.of());
  }

  @Override
  public Stack fitted(StepContext context, Planner.Goal goal) {
    var instance = new DatabaseLookups(place()).own().orElse(null);
    // An existing server's clients may not speak TLS, so the server keeps its current setting
    // unless the spec sets requireTls.
    var requiresTls =
        requireNonNullElse(wanted.spec().requireTls(), instance == null || hasTlsTag(instance));
    return new DatabaseStep(wanted.requiringTls(requiresTls), address)
        .fitted(instance, goal, context);
  }

  /**
   * The provider can read a failed instance, so one that may hold data goes on to the usual plan
   * and proof.
   */
  @Override
  public Optional<Failed> failed(StepContext context) {
    var cloud = new DatabaseLookups(place());
    return Optional.of(cloud)
        .filter(_ -> ServerStep.hasNeverWorked(context))
        .flatMap(DatabaseLookups::own)
        .filter(DatabaseStep::takesNoSnapshot)
        .map(
            it ->
                new Failed(
                    "Database "
                        + place().name()
                        + " is "
                        + it.dbInstanceStatus()
                        + ", and its events in AWS say why",
                    DatabaseLookups.tags(it.tagList()),
                    () -> cloud.discard(it)));
  }

  @Override
  public void checkRemovable(StepContext context) {
    if (!wanted.spec().finalSnapshot() || ServerStep.hasNeverWorked(context)) {
      return;
    }
    new DatabaseLookups(place())
        .own()
        .filter(it -> takesNoSnapshot(it) && it.readReplicaSourceDBInstanceIdentifier() == null)
        .ifPresent(
            it -> {
              throw Failure.permanent(
                  Reason.NotEmpty,
                  "Database "
                      + place().name()
                      + " is "
                      + it.dbInstanceStatus()
                      + ", so RDS cannot take its final snapshot",
                  "Nothing has been deleted. Fix it in AWS and run chandler reconcile, or set spec.finalSnapshot to false, or set spec.deletionPolicy to Retain.");
            });
  }

  private static boolean takesNoSnapshot(DBInstance instance) {
    return DatabaseLookups.WITHOUT_SNAPSHOT.contains(instance.dbInstanceStatus());
  }

  private static boolean hasTlsTag(DBInstance instance) {
    return DatabaseLookups.tags(instance.tagList()).containsKey(DatabaseKind.TLS);
  }

  private Stack fitted(@Nullable DBInstance instance, Planner.Goal goal, StepContext context) {
    var snapshot = wanted.spec().snapshot();
    var restored =
        instance != null
            && Objects.equals(
                snapshot, DatabaseLookups.tags(instance.tagList()).get(DatabaseKind.RESTORED_FROM));
    var stack =
        goal == Planner.Goal.PRESENT && snapshot != null && !restored
            ? restoring(snapshot)
            : stack();
    if (goal == Planner.Goal.PRESENT) {
      ServerStep.checkIsNoObjects(
          wanted.spec().parameterGroup(), new DatabaseLookups(place())::parameterGroup);
    }
    if (instance == null) {
      return goal == Planner.Goal.PRESENT ? sizedForSource(stack) : stack;
    }
    var main =
        stack
            .main()
            .removedWith(
                wanted.removal(
                    place().name() + "-final-" + instance.dbiResourceId().toLowerCase(Locale.ROOT),
                    instance.readReplicaSourceDBInstanceIdentifier() != null
                        || (takesNoSnapshot(instance) && ServerStep.hasNeverWorked(context))));
    // Taking spec.restore away, or importing the instance, must not replace it.
    main = main.ignoring(List.of(DatabaseStack.RESTORE));
    if (restored) {
      main = main.ignoring(List.of("snapshot_identifier"));
    }
    if (goal == Planner.Goal.PRESENT) {
      new SourceCompatibility(wanted).check(instance);
      main = sized(main, instance);
      if (wanted.spec().instanceClass() == null
          && Overrides.isUnset(wanted.spec(), "instance_class")) {
        main =
            main.with(
                "instance_class",
                DatabaseStack.DEFAULT_CLASS.of(instance.dbInstanceClass(), place().region()));
      }
      if (isAtLeastWanted(instance)
          && (place().keeps("engineVersion")
              || !DatabaseLookups.pending(instance).containsKey("engine_version"))) {
        main = main.ignoring(List.of("engine_version"));
      }
      if (!wanted.spec().applyImmediately()) {
        main =
            main.ignoring(
                ServerStep.deferred(
                    main, DatabaseLookups.pending(instance), "parameter_group_name"));
        stack = stack.plus(stillInUse(instance));
      }
    }
    return stack.withMain(main);
  }

  /**
   * The stack that restores a snapshot. A snapshot is a copy of someone's data, so it must belong
   * to this namespace or be listed in the Account.
   */
  private Stack restoring(String snapshot) {
    var found = new DatabaseLookups(place()).snapshot(snapshot);
    var listed =
        place().account().snapshots().stream()
            .anyMatch(it -> AccountSpec.Adoptable.covers(it, snapshot));
    var ours =
        String.join("/", address.installation(), address.cloudAccount(), address.namespace(), "");
    var since = place().account().namespaceSince();
    if (!listed
        && found
            .filter(
                it ->
                    since == null
                        || it.snapshotCreateTime() == null
                        || it.snapshotCreateTime().getEpochSecond() >= since)
            .filter(
                it ->
                    DatabaseLookups.tags(it.tagList())
                        .getOrDefault(Tags.OWNER, "")
                        .startsWith(ours))
            .isEmpty()) {
      throw Failure.invalid(
          "spec.snapshot",
          "no Database of this namespace has a snapshot " + snapshot + " in " + place().region(),
          "For any other, such as one that is older than this namespace, list it in the Account's spec.adoptable, with kind Snapshot.");
    }
    found.ifPresent(new SourceCompatibility(wanted)::check);
    // The provider asks for the declared size after the restore, and RDS refuses a size
    // below the snapshot's.
    int size =
        Math.max(wanted.spec().storageGiB(), found.map(it -> it.allocatedStorage()).orElse(0));
    var stack = stack();
    return stack.withMain(stack.main().with("allocated_storage", size));
  }

  /** Makes a new replica at least as large as its source, whose storage AWS may have grown. */
  private Stack sizedForSource(Stack stack) {
    var source = wanted.source();
    if (source == null) {
      return stack;
    }
    var name = source.arn().substring(source.arn().lastIndexOf(':') + 1);
    int size =
        new DatabaseLookups(place().at(source.region(), name))
            .settled()
            .map(DBInstance::allocatedStorage)
            .orElse(0);
    return stack.withMain(
        stack.main().with("allocated_storage", Math.max(size, wanted.storageGiB())));
  }

  /** Sets the storage size. Storage that AWS has grown beyond the spec is left as it is. */
  private Resource sized(Resource main, DBInstance instance) {
    int actual = instance.allocatedStorage();
    int declared = wanted.storageGiB();
    int leastStep = Math.ceilDiv(actual * 11, 10);
    if (declared <= actual) {
      return main.ignoring(declared < actual ? List.of("allocated_storage") : List.of());
    }
    if (declared < leastStep && declared == wanted.spec().storageGiB()) {
      throw Failure.invalid(
          "spec.storageGiB",
          "the database has " + actual + " GiB, and RDS grows it by 10% or more",
          "Ask for at least " + leastStep + ".");
    }
    int size = Math.max(declared, leastStep);
    return withBaseline(main.with("allocated_storage", size), instance, size);
  }

  /** An adopted instance's stack sets no IOPS, so it needs them only as its gp3 becomes striped. */
  private Resource withBaseline(Resource main, DBInstance instance, int size) {
    var arguments = main.arguments().values();
    var result = main;
    if (place().adopted()
        && "gp3".equals(arguments.getOrDefault("storage_type", instance.storageType()))
        && instance.allocatedStorage() < DatabaseStack.STRIPED_GIB
        && size >= DatabaseStack.STRIPED_GIB) {
      for (var each : DatabaseStack.STRIPED.values().entrySet()) {
        result = result.with(each.getKey(), arguments.getOrDefault(each.getKey(), each.getValue()));
      }
    }
    return result;
  }

  /**
   * Whether the instance runs the wanted version or a later minor version. AWS may have upgraded
   * it, and it cannot be downgraded.
   */
  private boolean isAtLeastWanted(DBInstance instance) {

    return DatabaseStack.family(instance.engine(), instance.engineVersion())
            .equals(DatabaseStack.family(wanted.engine(), wanted.engineVersion()))
        && ServerStep.compareVersions(instance.engineVersion(), wanted.engineVersion()) >= 0;
  }

  /** The parameter group of the version that keeps running until the maintenance window. */
  private Optional<Resource> stillInUse(DBInstance instance) {
    var running = DatabaseStack.family(instance.engine(), instance.engineVersion());
    return Optional.of(wanted.parameterGroup(running).ignoring(List.of("parameter")))
        .filter(
            it ->
                !running.equals(DatabaseStack.family(wanted.engine(), wanted.engineVersion()))
                    && it.lookup() instanceof NamedLookup lookup
                    && lookup.isOurs());
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var instance = new DatabaseLookups(place()).serving();
    if (instance.endpoint() == null) {
      return context
          .backoff()
          .waitUntilDeadline("Database " + place().name() + " has no endpoint yet");
    }
    var source = wanted.source();
    var database =
        Optional.ofNullable(wanted.spec().databaseName())
            .or(() -> Optional.ofNullable(source == null ? instance.dbName() : source.database()))
            .orElse(instance.engine().equals("postgres") ? "postgres" : "");
    var served =
        new Served(
            instance.endpoint().address(),
            instance.endpoint().port(),
            instance.engine(),
            database,
            instance.masterUsername(),
            instance.dbiResourceId(),
            requireNonNullElse(wanted.spec().requireTls(), hasTlsTag(instance)),
            Boolean.TRUE.equals(instance.iamDatabaseAuthenticationEnabled()),
            instance.vpcSecurityGroups().stream()
                .map(it -> it.vpcSecurityGroupId())
                .sorted()
                .collect(joining(" or ")));
    return new Progress.Done(
        Outputs.of(served)
            .plus(new Outputs(Map.of(DatabaseSizing.ALLOCATED, instance.allocatedStorage())))
            .plus(tlsNote(served))
            .plus(ServerStep.pending(DatabaseLookups.pending(instance))));
  }

  private Outputs tlsNote(Served served) {
    var spec = wanted.spec();
    if (!served.requiresTls()) {
      return spec.requireTls() != null
          ? Outputs.NONE
          : Outputs.note(
              "tls",
              "Its pods do not check its certificate"
                  + (served.engine().equals("mysql")
                      ? ", and it takes connections without TLS"
                      : "")
                  + ". To tighten that, set spec.requireTls to true");
    }
    var othersGroup =
        spec.parameterGroup() != null
            || (place().adopted()
                && spec.parameters().isEmpty()
                && spec.rebootParameters().isEmpty());
    return othersGroup
        ? Outputs.note(
            "tls",
            "Its parameter group is not Chandler's, so Chandler has not checked that the server requires TLS")
        : Outputs.NONE;
  }
}
