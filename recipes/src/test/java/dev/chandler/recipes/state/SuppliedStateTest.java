package dev.chandler.recipes.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.aws.AdoptableNames;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Json;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.ModuleCall;
import dev.chandler.tofu.Provider;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.Stack;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a team can and cannot get by the state that it supplies. */
class SuppliedStateTest {
  private static final String OTHERS = "tags: {chandler.dev/owner: another}";

  private static final Stack STACK =
      new Stack(
          new Provider("registry.terraform.io/hashicorp/aws", "6.46.0", Block.EMPTY),
          List.of(),
          Map.of(),
          Set.of(),
          new ModuleCall(
              Map.of(),
              "",
              Set.of("aws_s3_bucket", "aws_s3_bucket_policy"),
              Block.EMPTY,
              Set.of(),
              List.of(),
              Set.of()));

  private final StateRights rights =
      new StateRights(
          "ours",
          new AdoptableNames(List.of("shop-*")),
          (_, _, id) ->
              Optional.ofNullable(Map.of("shop-free", "", "shop-owned", OTHERS).get(id))
                  .map(SuppliedStateTest::yaml));

  private static JsonNode yaml(String fields) {
    var documents = new SourceFile("test", "---\n{" + fields + "}").documents(new ArrayList<>());
    return Json.read(documents.getFirst().tree().toString());
  }

  private static byte[] packed(String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return Base64.getMimeEncoder().encode(bytes.toByteArray());
  }

  /** A state of one bucket, with these fields in place of its own. */
  private static ModuleState state(String resource, String instance) throws IOException {
    var one =
        yaml(
            "module: module.this, mode: managed, type: aws_s3_bucket, name: a, provider: provider.aws");
    var each = Json.convert(yaml("attributes: {id: shop-a}"), ObjectNode.class);
    var block = Json.convert(one, ObjectNode.class);
    yaml(instance).forEachEntry(each::set);
    block.putArray("instances").add(each);
    yaml(resource).forEachEntry(block::set);
    return ModuleState.unpack(packed("{\"resources\": [" + block + "]}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ``                                    | deposed: abcd1234                   | would be destroyed
      ``                                    | status: tainted                     | would be destroyed
      module: module.other                  | ``                                  | is not in module.this
      module: 'module.this[0]'              | ``                                  | is not in module.this
      module: module.this.x                 | ``                                  | is not in module.this
      mode: data                            | ``                                  | has no resources
      instances: [{attributes: {}}, {attributes: {}}] | ``                        | twice
      type: aws_iam_role                    | ``                                  | has no resource of that type
      provider: 'provider["acme/aws"]'      | ``                                  | provider acme/aws, which the Recipe's module does not use
      ``                                    | attributes: {id: billing}           | adopt billing
      provider: provider.terraform          | attributes: {id: billing}           | adopt billing
      ``                                    | attributes: {id: shop-a, arn: 'arn:aws:s3:::billing'} | adopt billing
      ``                                    | attributes: {bucket: shop-a}        | has no id
      type: aws_s3_bucket_policy            | attributes: {id: billing, bucket: shop-a} | adopt billing
      type: aws_s3_bucket_policy            | attributes: {id: shop-a, bucket: billing} | adopt billing
      """)
  void aStateIsRefusedBeforeAnyProviderSeesIt(String resource, String instance, String why) {
    assertThatThrownBy(() -> rights.checkWritten(state(resource, instance), STACK))
        .hasMessageContaining(why);
  }

  @Test
  void whatIsNotAPackedStateIsRefusedAndNotQuoted() throws IOException {
    var whole = packed("{\"resources\": \"hunter2");
    Map.of(
            whole,
            "is not a whole state file",
            Arrays.copyOf(whole, 20),
            "is not a whole state file",
            "hunter2".getBytes(UTF_8),
            "is not a whole state file",
            packed(" ".repeat(9 << 20)),
            "8 MiB",
            new byte[200 << 10],
            "180 KiB")
        .forEach(
            (bytes, why) ->
                assertThatThrownBy(() -> ModuleState.unpack(bytes))
                    .hasMessageContaining(why)
                    .hasMessageNotContaining("hunter2"));
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "provider.aws",
        "module.a.provider.aws.eu",
        "aws",
        "registry.terraform.io/hashicorp/aws",
        "provider[\"registry.terraform.io/-/aws\"]",
        "module.a.provider[\"registry.terraform.io/hashicorp/aws\"].eu",
        "provider[\"registry.opentofu.org/hashicorp/aws\"].each[\"eu\"]"
      })
  void everyFormOfAProvidersAddressBecomesOpenTofus(String address) throws IOException {
    var state = state("provider: '" + address + "'", "dependencies: [a.b], schema_version: 2");
    rights.checkWritten(state, STACK);

    var written = Json.read(state.json()).at("/resources/0");
    assertThat(written.path("provider").asText())
        .isEqualTo("provider[\"registry.opentofu.org/hashicorp/aws\"]");
    assertThat(written.at("/instances/0"))
        .isEqualTo(yaml("attributes: {id: shop-a}, schema_version: 2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      aws_iam_role                      | id: app, arn: 'arn:aws:iam::1:role/team/app', tags: {} | [app]
      aws_iam_role_policy               | id: 'app:read', role: app                              | [app]
      aws_iam_role_policy_attachment    | id: app-2024, role: app                                | [app]
      aws_s3_bucket_acl                 | id: 'b,private', bucket: b                             | [b]
      aws_sqs_queue_policy              | id: 'https://q.example.com/111122223333/q', queue_url: 'https://q.example.com/111122223333/q' | [q]
      aws_cloudwatch_log_group          | id: /a/b, arn: 'arn:aws:logs:r:1:log-group:/a/b:*'     | [/a/b]
      aws_secretsmanager_secret_version | `id: 'arn:aws:secretsmanager:r:1:secret:a/b-Ab12Cd|v1', secret_id: a/b` | [a/b]
      aws_kms_alias                     | id: alias/a, arn: 'arn:aws:kms:r:1:alias/a', target_key_id: k1 | [a, k1]
      aws_lambda_function               | id: f, role: 'arn:aws:iam::1:role/r', tags: {}         | [f]
      aws_db_instance                   | id: db-1, arn: 'arn:aws:rds:r:1:db:orders', tags: {}   | [db-1, orders]
      random_password                   | id: none                                               | []
      """)
  void aResourceNeedsAGrantOfEachOfItsNames(String type, String attributes, String names) {
    assertThat(new ResourceNames(type, yaml(attributes)).all()).hasToString(names);
  }

  private static ResourceChange read(String type, String attributes) {
    return new ResourceChange(type + ".a", type, yaml(attributes), yaml(attributes));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      aws_s3_bucket         | id: shop-a, OTHERS                                      | belongs to another object
      aws_autoscaling_group | id: shop-a, tag: [{key: chandler.dev/owner, value: b}]  | belongs to another object
      aws_s3_bucket_policy  | id: shop-owned, bucket: shop-owned                      | belongs to another object
      aws_s3_object         | id: shop-a, bucket: shop-owned, tags: {}                | belongs to another object
      aws_s3_bucket_policy  | id: shop-gone, bucket: shop-gone                        | cannot be found
      aws_s3_bucket         | id: billing                                             | adopt billing
      """)
  void whatTheProviderReadsIsCheckedAgain(String type, String attributes, String why) {
    var plan = List.of(read(type, attributes.replace("OTHERS", OTHERS)));

    assertThatThrownBy(() -> rights.checkRead(plan)).hasMessageContaining(why);
  }

  @Test
  void whatIsOursOrNobodysIsTaken() {
    assertThatCode(
            () ->
                rights.checkRead(
                    List.of(
                        read("aws_s3_bucket", "id: shop-a, tags: {chandler.dev/owner: ours}"),
                        read("aws_s3_bucket_policy", "id: shop-a, bucket: shop-a"),
                        read("aws_s3_bucket_acl", "id: shop-free, bucket: shop-free"))))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "REPLACE, engine, b, replace a.b (forced by engine)",
    "DELETE, engine, b, delete a.b",
    "CREATE, engine, b, create a.b",
    "RECREATE, engine, b, not in this account and region",
    "UPDATE, identifier, b, rename",
    "UPDATE, permissions_boundary, b, cut off",
    "UPDATE, password, (sensitive), is a secret",
    "UPDATE, password_wo_version, 1, is a secret"
  })
  void theFirstPlanOnlyUpdates(Action.Verb verb, String field, String after, String why) {
    var difference = new Action.Difference(field, "", after, verb == Action.Verb.REPLACE);
    var change = new Change("id", List.of(new Action(verb, "a.b", false, List.of(difference))));

    assertThatThrownBy(() -> new FirstChange(change, Change.NONE).of(List.of()))
        .hasMessageContaining(why);
    assertThatThrownBy(() -> new FirstChange(Change.NONE, change).of(List.of()))
        .hasMessageContaining(why);
  }
}
