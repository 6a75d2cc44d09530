package dev.chandler.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Account;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.Addon;
import dev.chandler.api.AddonSpec;
import dev.chandler.api.Api;
import dev.chandler.api.Bucket;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.Cache;
import dev.chandler.api.CacheSpec;
import dev.chandler.api.Catalog;
import dev.chandler.api.CatalogSpec;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Database;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.api.Identity;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.KafkaCluster;
import dev.chandler.api.KafkaClusterSpec;
import dev.chandler.api.KafkaUser;
import dev.chandler.api.KafkaUserSpec;
import dev.chandler.api.Lakehouse;
import dev.chandler.api.LakehouseSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.Preset;
import dev.chandler.api.PresetSpec;
import dev.chandler.api.Queue;
import dev.chandler.api.QueueSpec;
import dev.chandler.api.Recipe;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.Resource;
import dev.chandler.api.ResourceSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Kind;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.kinds.account.AccountKind;
import dev.chandler.kinds.addon.AddonKind;
import dev.chandler.kinds.aws.AwsKind;
import dev.chandler.kinds.aws.Need;
import dev.chandler.kinds.bucket.BucketKind;
import dev.chandler.kinds.cache.CacheKind;
import dev.chandler.kinds.catalog.CatalogKind;
import dev.chandler.kinds.database.DatabaseKind;
import dev.chandler.kinds.identity.IdentityKind;
import dev.chandler.kinds.kafka.KafkaClusterKind;
import dev.chandler.kinds.kafka.KafkaUserKind;
import dev.chandler.kinds.lakehouse.LakehouseKind;
import dev.chandler.kinds.queue.QueueKind;
import dev.chandler.kinds.recipe.RecipeKind;
import dev.chandler.kinds.recipe.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Joins a kind's Kubernetes types to its logic. */
public record KindType<S, R extends ChandlerObject<S>>(
    String plural, Class<R> objectType, Class<S> specType, Kind<S> logic) {
  /** Every kind. The operator, its RBAC, the webhook and the CLI all work from this list. */
  public static final List<KindType<?, ?>> ALL =
      List.of(
          new KindType<>(
              "accounts", Account.class, AccountSpec.class, new AccountKind(KindType::cloudKinds)),
          new KindType<>("presets", Preset.class, PresetSpec.class, new PresetKind()),
          new KindType<>("buckets", Bucket.class, BucketSpec.class, new BucketKind()),
          new KindType<>("queues", Queue.class, QueueSpec.class, new QueueKind()),
          new KindType<>("caches", Cache.class, CacheSpec.class, new CacheKind()),
          new KindType<>("databases", Database.class, DatabaseSpec.class, new DatabaseKind()),
          new KindType<>(
              "kafkaclusters", KafkaCluster.class, KafkaClusterSpec.class, new KafkaClusterKind()),
          new KindType<>("kafkausers", KafkaUser.class, KafkaUserSpec.class, new KafkaUserKind()),
          new KindType<>("identities", Identity.class, IdentitySpec.class, new IdentityKind()),
          new KindType<>("addons", Addon.class, AddonSpec.class, new AddonKind()),
          new KindType<>("lakehouses", Lakehouse.class, LakehouseSpec.class, new LakehouseKind()),
          new KindType<>("catalogs", Catalog.class, CatalogSpec.class, new CatalogKind()),
          new KindType<>("recipes", Recipe.class, RecipeSpec.class, new RecipeKind()),
          new KindType<>("resources", Resource.class, ResourceSpec.class, new ResourceKind()));

  private static final Map<String, ObjectNode> SCHEMAS = new ConcurrentHashMap<>();

  /** Finds a kind by its name in any case. */
  public static Optional<KindType<?, ?>> named(String name) {
    return ALL.stream().filter(each -> each.name().equalsIgnoreCase(name)).findFirst();
  }

  /** What the object's kind says that it {@linkplain Kind#holds holds}. */
  public static List<Reference> heldBy(ChandlerObject<?> object) {
    return named(object.getKind()).orElseThrow().holds(object.getSpec());
  }

  private List<Reference> holds(Object spec) {
    return logic.holds(specType.cast(spec));
  }

  /** The same, of a spec as it was written. */
  public List<Reference> holdsAsWritten(JsonNode spec) {
    return logic.holds(Layers.withoutPreset(this, spec).spec());
  }

  public Optional<String> refusesRotation(String name, Object spec, String ready) {
    return logic.refusesRotation(name, specType.cast(spec), ready);
  }

  /** Empty unless its calls to AWS are known beforehand. */
  public List<Need> needs() {
    return logic instanceof AwsKind<S> aws ? aws.needs() : List.of();
  }

  private static List<String> cloudKinds() {
    return ALL.stream().filter(KindType::isCloud).map(KindType::name).toList();
  }

  public String name() {
    return objectType.getSimpleName();
  }

  /** Whether its objects live in a namespace and an AWS account, and can be bound to pods. */
  public boolean isCloud() {
    return CloudSpec.class.isAssignableFrom(specType);
  }

  /** Whether its objects make something, and so have presets and plans. */
  public boolean isManaged() {
    return ManagedSpec.class.isAssignableFrom(specType);
  }

  /** Whether it takes such wide rights that only the add-on operator reconciles it. */
  public boolean isPrivileged() {
    return objectType == Addon.class;
  }

  /**
   * Checks a spec by its Preset's rules and the kind's own.
   *
   * @throws Failure listing its problems
   */
  public void checkSpec(String name, Layers<S> layers) {
    var problems = new ArrayList<>(layers.refusals());
    problems.addAll(logic.problems(name, layers.spec()));
    Problem.refuseAny(problems);
  }

  /** The CRD's schema for a whole object. */
  public ObjectNode schema() {
    return SCHEMAS
        .computeIfAbsent(
            plural,
            _ ->
                Json.convert(
                        new Load(LoadSettings.builder().build()).loadFromString(crd()),
                        JsonNode.class)
                    .withObject("/spec/versions/0/schema/openAPIV3Schema"))
        .deepCopy();
  }

  /** The generated CRD, as YAML. */
  public String crd() {
    return Api.crd(plural);
  }
}
