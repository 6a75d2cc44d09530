package dev.chandler.reconciler.memory;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.chandler.api.Account;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.Bucket;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.Cache;
import dev.chandler.api.CacheSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Database;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.api.DatabaseUser;
import dev.chandler.api.DatabaseUserSpec;
import dev.chandler.api.Identity;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.KafkaUser;
import dev.chandler.api.KafkaUserSpec;
import dev.chandler.api.LogicalDatabase;
import dev.chandler.api.LogicalDatabaseSpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.PasswordSpec;
import dev.chandler.api.Preset;
import dev.chandler.api.PresetSpec;
import dev.chandler.api.Queue;
import dev.chandler.api.QueueSpec;
import dev.chandler.api.Recipe;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.Resource;
import dev.chandler.api.ResourceSpec;
import dev.chandler.api.Sharing;
import dev.chandler.api.Status;
import dev.chandler.api.Topic;
import dev.chandler.api.TopicSpec;
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Plan;
import dev.chandler.core.Problem;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.StepContext;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.core.kind.HostsOthers;
import dev.chandler.core.kind.PinsObjects;
import dev.chandler.core.kind.Sizing;
import dev.chandler.core.kind.Template;
import dev.chandler.core.kind.TemplateDefaults;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.PresetKind;
import dev.chandler.manifests.ProvidesAccount;
import dev.chandler.manifests.ReferenceResolver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Kinds that have the real specs, and make their resources in a {@link ScriptedCloud}. Between them
 * they have each capability that the reconciler knows.
 */
final class ScriptedKinds {
  static final PasswordRules.Form FORM =
      new PasswordRules.Form("\\w{8,}", "8 or more letters and digits");

  private static final int DEFAULT_STORAGE = 20;

  private ScriptedKinds() {}

  static Kinds of(ScriptedCloud cloud) {
    return new Kinds(
        kinds ->
            List.of(
                new KindType<>(Account.class, AccountSpec.class, new Accounts()),
                new KindType<>(Preset.class, PresetSpec.class, new PresetKind(kinds)),
                new KindType<>(Bucket.class, BucketSpec.class, new Buckets(cloud)),
                new KindType<>(Database.class, DatabaseSpec.class, new Databases(cloud)),
                new KindType<>(
                    DatabaseUser.class, DatabaseUserSpec.class, new DatabaseUsers(cloud)),
                new KindType<>(
                    LogicalDatabase.class,
                    LogicalDatabaseSpec.class,
                    new HostedKinds.LogicalDatabases(cloud)),
                new KindType<>(Cache.class, CacheSpec.class, new Caches(cloud)),
                new KindType<>(Identity.class, IdentitySpec.class, new Identities(cloud)),
                new KindType<>(KafkaUser.class, KafkaUserSpec.class, new KafkaUsers(cloud)),
                new KindType<>(Topic.class, TopicSpec.class, new LinkedKinds.Topics(cloud)),
                new KindType<>(Queue.class, QueueSpec.class, new LinkedKinds.Queues(cloud)),
                new KindType<>(Recipe.class, RecipeSpec.class, new Recipes()),
                new KindType<>(Resource.class, ResourceSpec.class, new Resources(cloud))));
  }

  /**
   * Its account's id is the one in its role's ARN. Only its tags and Presets are rolled out
   * gradually.
   */
  private record Accounts() implements ProvidesAccount {
    private static final Set<String> GRADUAL = Set.of("tags", "presets");

    @Override
    public List<Reference> references(AccountSpec spec) {
      return List.of();
    }

    @Override
    public List<Problem> problems(AccountSpec spec) {
      return List.of();
    }

    @Override
    public Blueprint blueprint(AccountSpec spec, BlueprintContext context) {
      var outputs = Outputs.of(spec);
      var id =
          spec.roleArn() == null
              ? "111122223333"
              : Splitter.on(':').splitToList(spec.roleArn()).get(4);
      return new Blueprint(
          Map.of(),
          outputs.plus(new Outputs(Map.of("accountId", id, Status.REVISION, revisionOf(outputs)))),
          List.of(),
          _ -> Optional.empty());
    }

    @Override
    public String revisionOf(Outputs outputs) {
      return Integer.toHexString(Maps.filterKeys(outputs.values(), GRADUAL::contains).hashCode());
    }

    @Override
    public Outputs whileWaiting(Outputs older, Outputs newest, Set<String> accessFields) {
      return newest
          .without("presets")
          .plus(new Outputs(Maps.filterKeys(older.values(), GRADUAL::contains)));
    }

    @Override
    public Outputs grants(AccountSpec spec, Predicate<NamespaceSelector> selected) {
      return Outputs.NONE;
    }

    @Override
    public boolean withdraws(Outputs older, Outputs newest) {
      return false;
    }
  }

  /** What the kinds in the cloud share. A spec with the tag {@code invalid} has a problem. */
  interface InCloud<S extends CloudSpec> extends Movable<S> {
    ScriptedCloud cloud();

    Map<String, String> settings(S spec, BlueprintContext context);

    default List<Stage> laterStages(String name, BlueprintContext context) {
      return List.of();
    }

    @Override
    default List<Reference> references(S spec) {
      return List.of(ReferenceResolver.accountOf(spec));
    }

    @Override
    default List<Problem> problems(S spec) {
      return spec.tags().containsKey("invalid")
          ? List.of(new Problem("spec.tags.invalid", "is not allowed"))
          : List.of();
    }

    @Override
    default DataRisks risks() {
      return DataRisks.NONE;
    }

    @Override
    default Blueprint blueprint(S spec, BlueprintContext context) {
      var account = context.outputsOf(ReferenceResolver.accountOf(spec));
      var derived =
          context
              .saved()
              .getOrDefault(
                  "name",
                  account.text("namePrefix").orElse("x")
                      + "-"
                      + context.address().name()
                      + "-"
                      + context.address().shortDigest());
      var name = requireNonNullElse(spec.name(), derived);
      var settings = new TreeMap<>(settings(spec, context));
      settings.put("tags", account.text("tags").orElse("") + spec.tags());

      var stages =
          Lists.newArrayList(
              new Stage(
                  "resource",
                  _ ->
                      new ResourceStep(
                          cloud(),
                          name,
                          settings,
                          !(this instanceof GrantsAccess),
                          context.claim())));
      stages.addAll(laterStages(name, context));
      var files =
          this instanceof HasPassword
              ? Map.of("name", name, "password", context.password().value())
              : Map.of("name", name);
      var known =
          new HashMap<String, Object>(
              Map.of("name", name, "accountId", context.address().cloudAccount()));
      known.put(
          Outputs.ADOPTED,
          context.proven().text(Outputs.ADOPTED).map(Boolean::parseBoolean).orElse(spec.adopts()));
      Optional.ofNullable(settings.get(Status.REVISION))
          .ifPresent(it -> known.put(Status.REVISION, it));
      return new Blueprint(
          Map.of("name", derived),
          new Outputs(known),
          stages,
          _ -> Optional.of(new Binding("Opaque", files, Map.of(), null)));
    }

    @Override
    default List<String> resourceIds(LedgerEntry entry, String stage) {
      return entry.stored(stage, ResourceStep.ID).stream().toList();
    }

    @Override
    default List<String> disown(StepContext context, Outputs account) {
      cloud()
          .resources
          .forEach(
              (name, it) -> {
                if (context.ledger().lineage().isOwner(it.owner)) {
                  cloud()
                      .write(
                          ScriptedCloud.Verb.UPDATE,
                          context,
                          name,
                          () -> {
                            it.owner = null;
                            it.claim = null;
                          });
                }
              });
      return List.of();
    }

    @Override
    default boolean hasUnfinishedCreate(LedgerEntry entry) {
      return false;
    }

    @Override
    default Map<String, String> findExisting(
        S spec, Ledger ledger, Map<Reference, Outputs> references) {
      return cloud().resources.entrySet().stream()
          .filter(
              it ->
                  ledger.address().isIn(it.getKey())
                      || (ledger.address().mark().equals(it.getValue().owner)
                          && it.getKey().matches(".*-[0-9a-f]{12}")))
          .map(Map.Entry::getKey)
          .findFirst()
          .map(it -> Map.of("name", it))
          .orElse(Map.of());
    }
  }

  private record Buckets(ScriptedCloud cloud) implements InCloud<BucketSpec>, HostsOthers {
    @Override
    public Map<String, String> settings(BucketSpec spec, BlueprintContext context) {
      return Map.of(ScriptedCloud.RETENTION, spec.versioning() ? "1" : "0");
    }

    @Override
    public DataRisks risks() {
      return DataRisks.NONE.and(DataRisks.Risk.PERMITS_LOSS, "forceDestroy");
    }
  }

  /** It takes one password at a time. */
  private record Databases(ScriptedCloud cloud)
      implements InCloud<DatabaseSpec>, HasPassword<DatabaseSpec>, HostsOthers {
    @Override
    public Map<String, String> settings(DatabaseSpec spec, BlueprintContext context) {
      var settings =
          new HashMap<>(
              Map.of(
                  ScriptedCloud.ENGINE,
                  spec.engine().name(),
                  ScriptedCloud.RETENTION,
                  spec.backupRetentionDays().toString(),
                  "size",
                  String.valueOf(spec.instanceClass())));
      if (spec.storageGiB() > DEFAULT_STORAGE) {
        settings.put(ScriptedCloud.STORAGE, spec.storageGiB().toString());
      }
      return settings;
    }

    @Override
    public Optional<JsonNode> observe(DatabaseSpec spec, BlueprintContext context) {
      return Optional.ofNullable(cloud.read(nameOf(spec, context)))
          .map(it -> it.settings.get(ScriptedCloud.STORAGE))
          .map(it -> Json.read("{\"storageGiB\": " + it + "}"));
    }

    private String nameOf(DatabaseSpec spec, BlueprintContext context) {
      return blueprint(spec, context).known().text("name").orElseThrow();
    }

    @Override
    public Sizing<DatabaseSpec> sizing() {
      return new Sizing<>() {
        @Override
        public List<Amount> amounts(DatabaseSpec spec) {
          return List.of(
              new Amount("storageGiB", spec.storageGiB(), List.of("storageGiB"), 4096, null));
        }
      };
    }

    @Override
    public Set<String> removalFields() {
      return Set.of("finalSnapshot");
    }

    @Override
    public Blueprint removalBlueprint(DatabaseSpec spec, BlueprintContext context) {
      var name = nameOf(spec, context);
      if (!spec.finalSnapshot()) {
        cloud.removedWithNoSnapshot.add(name);
      }
      var usual = blueprint(spec, context);
      var stages = Lists.newArrayList(usual.stages());
      stages.add(new Stage("hosted", _ -> new HostedKinds.HostedStep(cloud, name)));
      return new Blueprint(usual.save(), usual.known(), stages, usual.binding());
    }

    @Override
    public List<Stage> laterStages(String name, BlueprintContext context) {
      return PasswordSteps.of(cloud, name, context.password(), false);
    }

    @Override
    public Blueprint blueprint(DatabaseSpec spec, BlueprintContext context) {
      var usual = InCloud.super.blueprint(spec, context);
      var stages = Lists.newArrayList(usual.stages());
      if (spec.sharedWith() != null) {
        stages.add(new Stage("sharing", _ -> new Locking(cloud)));
      }
      return new Blueprint(usual.save(), usual.known(), stages, usual.binding());
    }

    @Override
    public Optional<PasswordRules> passwordRules(DatabaseSpec spec) {
      return Optional.of(
          new PasswordRules(
              FORM, spec.passwordSecret(), null, "password", spec.rotationPeriod(), null));
    }
  }

  /** Stands for the locking of shared logins, whose failure is only a note. */
  private record Locking(ScriptedCloud cloud) implements ProofStep {
    @Override
    public String fingerprint() {
      return "";
    }

    @Override
    public boolean onlyWithdraws() {
      return true;
    }

    @Override
    public Plan plan(StepContext context) {
      return Plan.nothing(
          cloud.isReachable ? Outputs.NONE : Outputs.note("sharing", "A login may be left"));
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      return new Progress.Done(Outputs.NONE);
    }
  }

  /** It is inside the Database that its {@code database} names. */
  private record DatabaseUsers(ScriptedCloud cloud)
      implements InCloud<DatabaseUserSpec>, PinsObjects<DatabaseUserSpec> {
    @Override
    public List<Reference> pinned(DatabaseUserSpec spec) {
      return List.of(host(spec));
    }

    @Override
    public List<Reference> references(DatabaseUserSpec spec) {
      return List.of(ReferenceResolver.accountOf(spec), host(spec));
    }

    private static Reference host(DatabaseUserSpec spec) {
      return new Reference("Database", spec.database());
    }

    @Override
    public Map<String, Reference> hosts(DatabaseUserSpec spec) {
      return Map.of("spec.database", host(spec));
    }

    @Override
    public Map<String, String> settings(DatabaseUserSpec spec, BlueprintContext context) {
      return Map.of("host", context.outputsOf(host(spec)).text("name").orElseThrow());
    }
  }

  /** It takes two passwords while its pods roll. */
  private record Caches(ScriptedCloud cloud) implements InCloud<CacheSpec>, HasPassword<CacheSpec> {
    @Override
    public Map<String, String> settings(CacheSpec spec, BlueprintContext context) {
      return Map.of(
          ScriptedCloud.ENGINE,
          spec.engine().name(),
          ScriptedCloud.RETENTION,
          spec.backupRetentionDays().toString(),
          "size",
          String.valueOf(spec.nodeType()));
    }

    @Override
    public List<Stage> laterStages(String name, BlueprintContext context) {
      return PasswordSteps.of(cloud, name, context.password(), true);
    }

    @Override
    public Optional<PasswordRules> passwordRules(CacheSpec spec) {
      return Optional.of(
          new PasswordRules(
              FORM,
              spec.passwordSecret(),
              null,
              "password",
              spec.rotationPeriod(),
              PasswordSpec.duration(spec.rotationGrace())));
    }
  }

  /**
   * Its setting {@code access} lists the names of the Buckets that it may use. The tag {@code
   * retention} gives it that setting, and the tag {@code logins} a {@link LoginsStep}.
   */
  private record Identities(ScriptedCloud cloud)
      implements InCloud<IdentitySpec>, GrantsAccess<IdentitySpec> {
    @Override
    public List<Reference> references(IdentitySpec spec) {
      return Stream.concat(Stream.of(ReferenceResolver.accountOf(spec)), buckets(spec)).toList();
    }

    @Override
    public List<Sharing.Extent> extentsOf(IdentitySpec spec, Reference used) {
      return spec.access().stream()
          .filter(it -> used.name().equals(it.bucket()))
          .map(it -> new Sharing.Extent(it.level(), ""))
          .toList();
    }

    private boolean onlyWrites(IdentitySpec spec, Reference bucket) {
      return extentsOf(spec, bucket).stream().noneMatch(it -> it.level().reads());
    }

    private static Stream<Reference> buckets(IdentitySpec spec) {
      return spec.access().stream().map(it -> new Reference("Bucket", it.bucket())).distinct();
    }

    @Override
    public Map<String, String> settings(IdentitySpec spec, BlueprintContext context) {
      var isAdmitted = !context.outputsOf(ReferenceResolver.accountOf(spec)).is(Outputs.WITHDRAWN);
      var settings = new HashMap<>(Maps.filterKeys(spec.tags(), ScriptedCloud.RETENTION::equals));
      settings.put(
          "access",
          buckets(spec)
              .filter(it -> isAdmitted && !context.outputsOf(it).is(Outputs.WITHDRAWN))
              .map(it -> it.name() + (onlyWrites(spec, it) ? ":Write" : ""))
              .sorted()
              .collect(joining(",")));
      return settings;
    }

    @Override
    public Blueprint blueprint(IdentitySpec spec, BlueprintContext context) {
      var usual = InCloud.super.blueprint(spec, context);
      var stages = Lists.newArrayList(usual.stages());
      var logins = spec.tags().get("logins");
      if (logins != null) {
        var role = usual.known().text("name").orElseThrow();
        var access = settings(spec, context).get("access");
        stages.add(
            new Stage(
                "logins", _ -> new LoginsStep(cloud, role, access, logins.equals("allowed"))));
      }
      if (logins != null && exceeds(spec, context.outputsOf(ReferenceResolver.accountOf(spec)))) {
        stages.add(new Stage("allowance", _ -> new Refusal()));
      }
      return new Blueprint(usual.save(), usual.known(), stages, usual.binding());
    }

    @Override
    public Set<String> accessFields() {
      return Set.of("access");
    }

    @Override
    public boolean exceeds(IdentitySpec spec, Outputs account) {
      return account.is(Outputs.WITHDRAWN);
    }
  }

  private record Values(ObjectNode values) {}

  /** Stalls once the earlier stages have withdrawn what the Account does not allow. */
  private record Refusal() implements ProofStep {
    @Override
    public String fingerprint() {
      return "";
    }

    @Override
    public boolean onlyRefuses() {
      return true;
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      return new Progress.Stalled(Reason.NotAllowed, "The Account does not allow it", "Ask.");
    }
  }

  /** Its revision is its {@code type}. */
  private record Recipes() implements Template<RecipeSpec> {
    @Override
    public List<Reference> references(RecipeSpec spec) {
      return List.of();
    }

    @Override
    public List<Problem> problems(RecipeSpec spec) {
      return List.of();
    }

    @Override
    public Blueprint blueprint(RecipeSpec spec, BlueprintContext context) {
      return new Blueprint(
          Map.of(),
          new Outputs(Map.of(Status.REVISION, spec.type()))
              .plus(Outputs.of(new Values(spec.values()))),
          List.of(),
          _ -> Optional.empty());
    }

    @Override
    public List<String> describeChange(Optional<Outputs> before, Outputs after) {
      return List.of("goes to revision " + after.text(Status.REVISION).orElseThrow());
    }

    @Override
    public String listInstancesCommand() {
      return "kubectl get resources";
    }
  }

  private record Resources(ScriptedCloud cloud)
      implements InCloud<ResourceSpec>, TemplateInstance<ResourceSpec>, PinsObjects<ResourceSpec> {
    @Override
    public Reference template(ResourceSpec spec) {
      return new Reference("Recipe", spec.recipe());
    }

    @Override
    public List<Reference> references(ResourceSpec spec) {
      var queues = spec.inputsFrom().values().stream().map(it -> new Reference("Queue", it));
      return Stream.concat(Stream.of(ReferenceResolver.accountOf(spec), template(spec)), queues)
          .toList();
    }

    @Override
    public List<Reference> pinned(ResourceSpec spec) {
      return List.of(template(spec));
    }

    @Override
    public Map<String, String> settings(ResourceSpec spec, BlueprintContext context) {
      return Map.of(
          Status.REVISION, context.outputsOf(template(spec)).text(Status.REVISION).orElseThrow());
    }

    @Override
    public Sizing<ResourceSpec> sizing() {
      return new Sizing<>() {
        @Override
        public TemplateDefaults templateDefaults(
            ResourceSpec spec, Map<Reference, Outputs> references, Outputs proven) {
          var recipe = references.getOrDefault(template(spec), Outputs.NONE).as(Values.class);
          var completed = new HashMap<String, JsonNode>();
          Stream.of(recipe.values(), spec.inputs())
              .filter(Objects::nonNull)
              .forEach(
                  it -> it.forEachEntry((key, value) -> completed.put("inputs." + key, value)));
          return new TemplateDefaults("Recipe", completed, Set.of());
        }
      };
    }

    /** The name of its state's Secret stands for the one resource in that state. */
    @Override
    public Blueprint blueprint(ResourceSpec spec, BlueprintContext context) {
      var usual = InCloud.super.blueprint(spec, context);
      var state = spec.stateSecret();
      var bound =
          state == null
              ? Outputs.NONE
              : Outputs.of(Map.of("boundNames", List.of(state.name()), "boundDigest", state.key()));
      return new Blueprint(
          usual.save(), usual.known().plus(bound), usual.stages(), usual.binding());
    }

    @Override
    public List<Problem> problemsWith(ResourceSpec spec, Outputs template) {
      return List.of();
    }

    @Override
    public Optional<Outputs> builtInTemplate(Reference template) {
      return Optional.of(new Outputs(Map.of(Status.REVISION, "shipped")))
          .filter(_ -> template.equals(new Reference("Recipe", "built-in")));
    }

    @Override
    public Outputs narrowed(Outputs outputs, Function<Reference, Optional<Outputs>> proven) {
      return outputs;
    }
  }
}
