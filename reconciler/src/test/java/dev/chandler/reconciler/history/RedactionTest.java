package dev.chandler.reconciler.history;

import static dev.chandler.reconciler.memory.MemoryCluster.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.api.Addon;
import dev.chandler.api.AddonSpec;
import dev.chandler.api.HistoryEntry;
import dev.chandler.core.Action;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Change;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Kind;
import dev.chandler.core.kind.Privileged;
import dev.chandler.manifests.KindType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
  static class Ordinary implements Kind<AddonSpec> {
    @Override
    public List<Reference> references(AddonSpec spec) {
      return List.of();
    }

    @Override
    public List<Problem> problems(AddonSpec spec) {
      return List.of();
    }

    @Override
    public Blueprint blueprint(AddonSpec spec, BlueprintContext context) {
      throw new UnsupportedOperationException();
    }
  }

  static final class OfCharts extends Ordinary implements Privileged<AddonSpec> {}

  private final SpecFields fields = new SpecFields(new LedgerKey(LedgerKey.generate()));

  static Redaction of(Kind<AddonSpec> logic) {
    return new Redaction(
        new KindType<>(Addon.class, AddonSpec.class, logic),
        yaml(
            "namespace: tools-ns, values: {auth: [hunter2, 'say \"hi\"', pin, \"first\\nsecond of two lines\"]}"));
  }

  static HistoryEntry.Field masked(String field) {
    return new HistoryEntry.Field(field, "(sensitive)", "(sensitive)");
  }

  private static List<HistoryEntry.Field> shown(Action.Difference... differences) {
    var action = new Action(Action.Verb.UPDATE, "a.b", false, List.of(differences));
    return of(new Ordinary()).actions(new Change("1", List.of(action))).getFirst().fields();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          description        | "it is hunter2"
          description        | "say \\"hi\\" twice"
          description        | "pin"
          tags.api_token     | "set by hand"
          server_properties  | "a=1\\nssl.key.password = set by hand"
          """)
  void aDifferenceLosesBothSidesIfEitherIsSecret(String field, String value) {
    assertThat(
            shown(
                new Action.Difference(field, value, "\"other\"", false),
                new Action.Difference(field, "", value, false)))
        .containsExactly(masked(field), new HistoryEntry.Field(field, "", "(sensitive)"));
  }

  @Test
  void aParameterIsMaskedByItsNameAndOthersAreShown() {
    assertThat(
            shown(
                new Action.Difference("parameter[0].name", "\"ldap_password\"", "", false),
                new Action.Difference("parameter[0].value", "\"set by hand\"", "", false),
                new Action.Difference("parameter[1].value", "\"spinning\"", "", false)))
        .extracting(HistoryEntry.Field::before)
        .containsExactly("\"ldap_password\"", "(sensitive)", "\"spinning\"");
  }

  @Test
  void aSecretIsFoundBeforeItsValueIsCut() {
    var value = "x".repeat(Bounds.LONGEST_VALUE - 8) + "hunter2 and more";

    assertThat(shown(new Action.Difference("policy", "", value, false)))
        .containsExactly(new HistoryEntry.Field("policy", "", "(sensitive)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rebootParameters: {ldap_password: %s}",
        "defaults: {serverProperties: {ssl.key.password: %s}}",
        "module: {git: {url: 'https://ann:%s@git.example/a.git'}}",
        "mirrors: ['https://a.example', 'https://%s@b.example']",
        "url: 'https://ann:a/b@%s@git.example/a.git'",
        "url: 'https://git.example/a.zip?ref=1&access_token=%s'"
      })
  void aSecretInASpecIsHiddenAndAChangeToItIsSeen(String spec) {
    var before = fields.of(yaml(spec.formatted("hunter2")));
    var after = fields.of(yaml(spec.formatted("hunter3")));

    assertThat(before.toString()).doesNotContain("hunter");
    assertThat(SpecFields.changes(before, after)).hasSize(1);
  }

  @Test
  void aUrlLosesOnlyItsLogin() {
    assertThat(of(new Ordinary()).message("https://a:b@c.example/d, oci://e:5000/f@sha256:1"))
        .isEqualTo("https://(sensitive)@c.example/d, oci://e:5000/f@sha256:1");
  }

  @Test
  void aMessageLosesTheMaskedValuesThatItQuotes() {
    assertThat(of(new Ordinary()).message("hunter2 is wrong in tools-ns"))
        .isEqualTo("(sensitive) is wrong in tools-ns");
  }

  @Test
  void aChartsPlansAndErrorsShowNoValueInAnyForm() {
    var encoded = new Action.Difference("data.auth", "", "aHVudGVyMg==", false);
    var plan =
        new Change(
            "1", List.of(new Action(Action.Verb.UPDATE, "ConfigMap a", false, List.of(encoded))));

    assertThat(of(new OfCharts()).actions(plan).getFirst().fields())
        .containsExactly(new HistoryEntry.Field("data.auth", "", "(sensitive)"));
    assertThat(of(new OfCharts()).message("aHVudGVyMg== is wrong")).isEmpty();
  }

  @Test
  void aSpecMayBeMissingOrHaveLongPaths() {
    var deep = yaml("a: {" + "k".repeat(300) + ": {values: {auth: hunter2}}}");

    assertThat(fields.of(MissingNode.getInstance())).isEmpty();
    assertThat(SpecFields.changes(Map.of(), fields.of(deep)))
        .extracting(HistoryEntry.Field::after)
        .containsExactly("(sensitive)");
  }
}
