package dev.chandler.importers.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.ResourceSpec;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Target;
import dev.chandler.importers.estate.Translation;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.recipes.BuiltInRecipes;
import dev.chandler.recipes.Inputs;
import dev.chandler.recipes.RecipeManifests;
import dev.chandler.recipes.RecipeOutputs;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plain resources, as Resources of the built-in Recipes. */
class BuiltInTranslatorsTest {
  private static final String KEY = "arn:aws:kms:eu-west-1:111122223333:key/k1";

  private final List<Instance> estate = new ArrayList<>();

  private static JsonNode yaml(String fields) {
    return new SourceFile("test", "---\n{" + fields + "}")
        .documents(new ArrayList<>())
        .getFirst()
        .tree();
  }

  private void add(String type, String attributes) {
    estate.add(Instance.of(type, "r" + estate.size(), yaml(attributes)));
  }

  /** Translates the estate, and checks each Resource against its Recipe. */
  private Translation translate() {
    var translation = Translation.of(new Estate(estate), Target.of("shop"), Translators.ALL);
    for (var draft : translation.objects()) {
      var spec = Json.convert(draft.spec(), ResourceSpec.class);
      var recipe = BuiltInRecipes.entry(spec.recipe()).orElseThrow().recipe();
      assertThat(new Inputs(spec, RecipeOutputs.fetch(recipe, RecipeManifests.SOURCES)).problems())
          .isEmpty();
    }
    return translation;
  }

  private Draft only() {
    var objects = translate().objects();
    assertThat(objects).hasSize(1);
    return objects.getFirst();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      aws_cloudwatch_log_group | name: /aws/lambda/a#1, retention_in_days: 0 | days: 0 |
      aws_cloudwatch_log_group | name: a, retention_in_days: 30, kms_key_id: k | | keeps its key
      aws_cloudwatch_log_group | name: a | |
      aws_kinesis_stream | name: a, shard_count: 2, retention_period: 48, encryption_type: NONE | retention_hours: 48, shards: 2 | is not encrypted
      aws_kinesis_stream | name: a, shard_count: 4, stream_mode_details: [{stream_mode: ON_DEMAND}] | |
      aws_ecr_repository | name: team/app, image_tag_mutability: MUTABLE | mutable_tags: true | lets a push move a tag
      aws_ecr_repository | name: a, image_scanning_configuration: [{scan_on_push: false}] | | does not scan
      aws_secretsmanager_secret | name: shop/db, description: ours | |
      aws_dynamodb_table | name: a, hash_key: id, range_key: '', ttl: [{enabled: false, attribute_name: t}], point_in_time_recovery: [{enabled: false}] | hash_key: id | no point-in-time recovery
      aws_dynamodb_table | name: a, hash_key: id, ttl: [{enabled: true, attribute_name: t}], attribute: [{name: id, type: S}, {name: age, type: 'N'}], global_secondary_index: [{name: i, hash_key: age, range_key: '', projection_type: ALL}] | hash_key: id, attribute_types: {age: 'N'}, indexes: {i: {hash_key: age}}, ttl_attribute: t |
      aws_dynamodb_table | name: a, hash_key: id, attribute: [{name: id, type: S}], global_secondary_index: [{name: i, projection_type: ALL, key_schema: [{attribute_name: b, key_type: HASH}]}] | hash_key: id, indexes: {i: {hash_key: b}} |
      aws_dynamodb_table | name: a, hash_key: id, attribute: [{name: id, type: S}], global_secondary_index: [{name: i, hash_key: b, projection_type: KEYS_ONLY}] | hash_key: id | keeps its indexes
      aws_dynamodb_table | name: a, hash_key: id, billing_mode: PROVISIONED | hash_key: id | keeps its provisioned capacity
      aws_elasticsearch_domain | domain_name: a, elasticsearch_version: '7.10', cluster_config: [{instance_type: r5.large.elasticsearch, instance_count: 3}] | instance_type: r5.large.search, instances: 3 | version of Elasticsearch
      aws_opensearch_domain | domain_name: a, engine_version: OpenSearch_2.11, ebs_options: [{ebs_enabled: true, volume_size: 50}], vpc_options: [] | engine_version: '2.11', volume_gib: 50 | is on the internet
      aws_rds_cluster | cluster_identifier: a, engine: aurora-mysql, engine_version: 8.0.mysql_aurora.3.05.2, database_name: shop, backup_retention_period: 1, deletion_protection: false | engine: mysql, database: shop, backup_retention_days: 1 | no deletion protection
      aws_rds_cluster | cluster_identifier: a, serverlessv2_scaling_configuration: [{min_capacity: 0, max_capacity: 8}] | |
      aws_cloudfront_distribution | id: E1, price_class: PriceClass_100, origin: [{domain_name: a.s3.eu-west-1.amazonaws.com}] | price_class: PriceClass_100 | keeps its origin
      """)
  void theInputsSayOnlyWhatIsKnownAndExact(
      String type, String attributes, String inputs, String remark) {
    add(type, attributes);
    var draft = only();

    assertThat(draft.spec().get("inputs")).isEqualTo(inputs == null ? null : yaml(inputs));
    assertThat(draft.spec().path("adopt").asBoolean()).isTrue();
    if (remark == null) {
      assertThat(draft.remarks()).isEmpty();
    } else {
      assertThat(draft.remarks()).singleElement().asString().contains(remark);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      aws_kms_key                 | id: k1                                              | has no alias
      aws_rds_cluster             | cluster_identifier: a, engine: postgres             | takes only Aurora
      aws_secretsmanager_secret   | name: a@b                                           | no Resource can have
      aws_dynamodb_table          | name: a                                             | has no hash_key
      aws_cloudfront_distribution | id: E1, enabled: false                              | is disabled
      aws_cloudfront_distribution | id: E1, origin: [{domain_name: app.example.com}]    | other origins
      """)
  void whatARecipeCannotKeepStays(String type, String attributes, String why) {
    add(type, attributes);
    var translation = translate();

    assertThat(translation.objects()).isEmpty();
    assertThat(translation.staying()).singleElement().asString().contains(why);
  }

  @Test
  void aKeyIsNamedByItsAliasAndItsUsersReferToIt() {
    add("aws_kms_key", "id: k1, arn: '%s', enable_key_rotation: false".formatted(KEY));
    add("aws_kms_alias", "name: alias/shop/main, target_key_id: k1");
    add("aws_kms_key_policy", "key_id: k1");
    add("aws_secretsmanager_secret", "name: a, kms_key_id: '%s'".formatted(KEY));
    add("aws_kinesis_stream", "name: b, kms_key_id: '%s2'".formatted(KEY));
    var translation = translate();

    assertThat(translation.staying()).isEmpty();
    assertThat(translation.objects())
        .extracting(it -> it.spec().path("name").asText() + it.spec().path("inputsFrom"))
        .containsExactlyInAnyOrder("shop/main", "a{\"kms_key\":\"resource/shop-main\"}", "b");
    assertThat(translation.remarks()).anyMatch(it -> it.toString().contains("does not rotate"));
  }

  @Test
  void onlyTheRecipesOwnExpiryRuleBecomesAnInput() {
    var rule =
        "{\"rules\":[{%s\"rulePriority\":1,\"selection\":{\"countNumber\":7,\"tagStatus\":\"untagged\",\"countType\":\"sinceImagePushed\",\"countUnit\":\"days\"},\"action\":{\"type\":\"expire\"}}]}";
    add("aws_ecr_repository", "name: a");
    add("aws_ecr_lifecycle_policy", "repository: a, policy: '" + rule.formatted("") + "'");
    add("aws_ecr_repository", "name: b");
    add(
        "aws_ecr_lifecycle_policy",
        "repository: b, policy: '" + rule.formatted("\"description\":\"d\",") + "'");
    var translation = translate();

    assertThat(translation.staying()).isEmpty();
    assertThat(translation.objects())
        .extracting(it -> it.spec().path("inputs").toString())
        .containsExactly("{\"expire_untagged_days\":7}", "");
  }

  @Test
  void noValueOrPasswordIsInAManifestOrARemark() {
    add("aws_secretsmanager_secret", "name: a, id: 'arn:a', arn: 'arn:a'");
    add("aws_secretsmanager_secret_version", "secret_id: 'arn:a', secret_string: hunter1");
    add("aws_rds_cluster", "cluster_identifier: db, master_password: hunter2");
    add("aws_rds_cluster_instance", "cluster_identifier: db");
    var translation = translate();

    assertThat(translation.staying()).isEmpty();
    assertThat(translation.objects().stream().map(Draft::manifest).toList().toString())
        .doesNotContain("hunter", "random_length");
    assertThat(translation.remarks().toString()).doesNotContain("hunter");
    assertThat(translation.objects())
        .flatExtracting(it -> it.secret().values())
        .containsExactly("hunter2");
  }
}
