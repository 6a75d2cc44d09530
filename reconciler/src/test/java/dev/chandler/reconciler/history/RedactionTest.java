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

class RedactionTest {
  private static class Ordinary implements Kind<AddonSpec> {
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

  private static final class OfCharts extends Ordinary implements Privileged<AddonSpec> {}

  private final SpecFields fields = new SpecFields(new LedgerKey(LedgerKey.generate()));

  private static Redaction of(Kind<AddonSpec> logic) {
    return new Redaction(
        new KindType<>(Addon.class, AddonSpec.class, logic),
        yaml("namespace: tools-ns, values: {auth: [hunter2]}"));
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
