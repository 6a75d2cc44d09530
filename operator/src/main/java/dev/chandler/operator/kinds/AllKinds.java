package dev.chandler.operator.kinds;

import com.google.common.collect.ImmutableMap;
import dev.chandler.addons.AddonKind;
import dev.chandler.addons.helm.AddonGateways;
import dev.chandler.api.Account;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.Addon;
import dev.chandler.api.AddonSpec;
import dev.chandler.api.Bucket;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.Cache;
import dev.chandler.api.CacheSpec;
import dev.chandler.api.Catalog;
import dev.chandler.api.CatalogSpec;
import dev.chandler.api.Database;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.api.DatabaseUser;
import dev.chandler.api.DatabaseUserSpec;
import dev.chandler.api.Identity;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.KafkaCluster;
import dev.chandler.api.KafkaClusterSpec;
import dev.chandler.api.KafkaUser;
import dev.chandler.api.KafkaUserSpec;
import dev.chandler.api.Lakehouse;
import dev.chandler.api.LakehouseSpec;
import dev.chandler.api.LogicalDatabase;
import dev.chandler.api.LogicalDatabaseSpec;
import dev.chandler.api.Preset;
import dev.chandler.api.PresetSpec;
import dev.chandler.api.Queue;
import dev.chandler.api.QueueSpec;
import dev.chandler.api.Recipe;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.Resource;
import dev.chandler.api.ResourceSpec;
import dev.chandler.api.Topic;
import dev.chandler.api.TopicSpec;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.account.AccountKind;
import dev.chandler.aws.bucket.BucketKind;
import dev.chandler.aws.cache.CacheKind;
import dev.chandler.aws.database.DatabaseKind;
import dev.chandler.aws.identity.IdentityKind;
import dev.chandler.aws.kafka.KafkaClusterKind;
import dev.chandler.aws.kafka.KafkaUserKind;
import dev.chandler.aws.logical.DatabaseUserKind;
import dev.chandler.aws.logical.LogicalDatabaseKind;
import dev.chandler.aws.queue.QueueKind;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.aws.topic.TopicKind;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.catalog.CatalogKind;
import dev.chandler.databricks.lakehouse.LakehouseKind;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.PresetKind;
import dev.chandler.manifests.secret.SecretKeys;
import dev.chandler.recipes.RecipeKind;
import dev.chandler.recipes.RecipeManifests;
import dev.chandler.recipes.ResourceKind;
import dev.chandler.tofu.source.ModuleSources;
import java.util.List;
import java.util.Optional;

/** Where every kind is registered. */
public final class AllKinds {
  /** For code that reads, checks and renders objects, but runs no step in a cloud or a cluster. */
  public static final Kinds OFFLINE = forAddons(AddonGateways.NONE);

  /** The keys that each kind's Secret can have. A Resource's keys are those of its Recipe. */
  public static final ImmutableMap<String, SecretKeys> KEYS =
      ImmutableMap.<String, SecretKeys>builder()
          .put("Bucket", BucketKind.KEYS)
          .put("Queue", QueueKind.KEYS)
          .put("Topic", TopicKind.KEYS)
          .put("Cache", CacheKind.KEYS)
          .put("Database", DatabaseKind.KEYS)
          .put("LogicalDatabase", DatabaseKind.KEYS)
          .put("DatabaseUser", DatabaseKind.KEYS)
          .put("KafkaCluster", KafkaClusterKind.KEYS)
          .put("KafkaUser", KafkaUserKind.KEYS)
          .put("Catalog", CatalogKind.KEYS)
          .put("Identity", IdentityKind.KEYS)
          .buildOrThrow();

  /** The kinds that a pod may bind from another namespace, and the keys that it then gets. */
  public static final ImmutableMap<String, SecretKeys> SHARED_KEYS =
      ImmutableMap.of("Bucket", BucketKind.KEYS, "Queue", QueueKind.KEYS, "Topic", TopicKind.KEYS);

  private AllKinds() {}

  /** Returns the kinds for the add-on operator, which has no access to any cloud. */
  public static Kinds forAddons(AddonGateways addons) {
    return with(
        SqlServers.NONE,
        AwsGateways.NONE,
        new Databricks(_ -> Optional.empty()),
        RecipeManifests.SOURCES,
        addons);
  }

  /** Add a new kind at the end: an Identity's policy lists its statements in this order. */
  public static Kinds with(
      SqlServers sql,
      AwsGateways aws,
      Databricks databricks,
      ModuleSources modules,
      AddonGateways addons) {
    return new Kinds(
        kinds ->
            List.of(
                new KindType<>(Account.class, AccountSpec.class, new AccountKind(aws, kinds)),
                new KindType<>(Preset.class, PresetSpec.class, new PresetKind(kinds)),
                new KindType<>(Bucket.class, BucketSpec.class, new BucketKind(aws)),
                new KindType<>(Queue.class, QueueSpec.class, new QueueKind(aws)),
                new KindType<>(Cache.class, CacheSpec.class, new CacheKind(aws)),
                new KindType<>(Database.class, DatabaseSpec.class, new DatabaseKind(aws, sql)),
                new KindType<>(
                    KafkaCluster.class, KafkaClusterSpec.class, new KafkaClusterKind(aws)),
                new KindType<>(KafkaUser.class, KafkaUserSpec.class, new KafkaUserKind(aws)),
                new KindType<>(
                    Identity.class, IdentitySpec.class, new IdentityKind(aws, sql, kinds)),
                new KindType<>(Addon.class, AddonSpec.class, new AddonKind(addons)),
                new KindType<>(
                    Lakehouse.class, LakehouseSpec.class, new LakehouseKind(aws, databricks)),
                new KindType<>(Catalog.class, CatalogSpec.class, new CatalogKind(aws, databricks)),
                new KindType<>(Recipe.class, RecipeSpec.class, new RecipeKind(modules)),
                new KindType<>(Resource.class, ResourceSpec.class, new ResourceKind(aws)),
                new KindType<>(
                    LogicalDatabase.class, LogicalDatabaseSpec.class, new LogicalDatabaseKind(sql)),
                new KindType<>(
                    DatabaseUser.class, DatabaseUserSpec.class, new DatabaseUserKind(sql)),
                new KindType<>(Topic.class, TopicSpec.class, new TopicKind(aws))));
  }
}
