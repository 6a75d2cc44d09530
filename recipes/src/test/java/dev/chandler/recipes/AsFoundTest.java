package dev.chandler.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.ResourceSpec;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.CloudAccount;
import dev.chandler.core.Action;
import dev.chandler.core.Address;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Plan;
import dev.chandler.core.Reference;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a Recipe's {@code adoption} changes, and for which Resources. */
class AsFoundTest {
  private static final String ADOPT = "name: old, adopt: true, ";

  private Outputs proven = Outputs.NONE;

  private Blueprint blueprint(String fields) {
    var spec = TermsTest.read(fields, ResourceSpec.class);
    var account =
        TermsTest.read(
            "accountId: '123456789012', principal: 'arn:aws:iam::123456789012:role/a', region: eu-west-1, tags: {}",
            Outputs.class);
    var references =
        Map.of(
            CloudAccount.of(spec),
            account,
            new Reference("Recipe", spec.recipe()),
            BuiltInRecipes.outputs(spec.recipe()).orElseThrow());
    var address = new Address("i", "123456789012", "shop", "Resource", "a");
    return new ResourceKind(AwsGateways.NONE)
        .blueprint(
            spec,
            new BlueprintContext(address, 1, references, Map.of(), proven, Password.UNCHOSEN));
  }

  private ModuleStep step(String fields) {
    return (ModuleStep) blueprint(fields).stages().getFirst().step().apply(Outputs.NONE);
  }

  private JsonNode override(String fields) {
    return Json.read(step(fields).module().files().getOrDefault(AsFound.FILE, "{}"));
  }

  @Test
  void anArgumentIsKeptUntilAnInputStatesIt() {
    assertThat(override(ADOPT + "recipe: log-group").toString()).contains("retention_in_days");
    assertThat(override(ADOPT + "recipe: log-group, inputs: {days: 7}").toString())
        .contains("kms_key_id")
        .doesNotContain("retention_in_days");
    assertThat(step(ADOPT + "recipe: kms-key").asFound().keepsPolicy()).isTrue();
    assertThat(
            step(ADOPT + "recipe: kms-key, inputs: {replace_policy: true}").asFound().keepsPolicy())
        .isFalse();
  }

  @Test
  void theFirstProofDecidesForGood() {
    assertThat(override("recipe: log-group")).isEmpty();

    proven = blueprint(ADOPT + "recipe: log-group").known();
    assertThat(override("name: old, recipe: log-group")).isNotEmpty();
    proven = proven.without(AsFound.OUTPUT);
    assertThat(override(ADOPT + "recipe: log-group"))
        .as("was adopted with no such terms")
        .isEmpty();
  }

  @Test
  void whatWasAdoptedWithoutTheRestIsNeverMadeAnew() {
    var recreate = new Action(Action.Verb.RECREATE, "a.b", true, List.of());
    var plan = Plan.of(List.of(recreate), () -> Outputs.NONE);

    assertThatThrownBy(step(ADOPT + "recipe: cloudfront").asFound().refusingToRemake(plan)::apply)
        .hasMessageContaining("recreate a.b, which was adopted without");
    assertThat(step(ADOPT + "recipe: log-group").asFound().refusingToRemake(plan)).isSameAs(plan);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      recipe: aurora-cluster, name: a, adopt: true, inputs: {instances: 2} | cannot apply it to an adopted resource
      recipe: log-group, name: /a/b                                        | needs spec.adopt
      recipe: log-group, name: a/../b, adopt: true                         | cannot have ..
      """)
  void aResourceIsRefused(String fields, String why) {
    assertThatThrownBy(() -> blueprint(fields)).hasMessageContaining(why);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      omits: [aws_sns_topic.b]                                          | omits[0]: the module has no resource
      keeps: [{resource: aws_sns_topic.a, arguments: ['a b']}]          | is not an argument
      keeps: [{resource: aws_sns_topic.a, arguments: [a], unless: [b]}] | unless[0]: the module has no variable
      values: {name: a}                                                 | is not one of the Recipe's inputs
      imports: [{to: aws_sns_topic.a, id: a}]                           | must have {{ name }}
      """)
  void aRecipeIsRefused(String adoption, String why) {
    var module = "variable \"name\" {}\nresource \"aws_sns_topic\" \"a\" {}";

    assertThatThrownBy(() -> TermsTest.offer(module, "adoption: {" + adoption + "}"))
        .hasMessageContaining(why);
  }
}
