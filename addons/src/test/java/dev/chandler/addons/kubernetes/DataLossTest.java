package dev.chandler.addons.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Action;
import dev.chandler.manifests.document.SourceFile;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The losses that can be told without asking the cluster. */
class DataLossTest {
  private static final String SET =
      "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {volumeClaimTemplates: [{metadata: {name: data}}], persistentVolumeClaimRetentionPolicy: {%s}}}";
  private static final String VOLUME =
      "{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {persistentVolumeReclaimPolicy: %s}}";

  private final DataLoss losses = new DataLoss(null);

  @ParameterizedTest
  @ValueSource(strings = {"whenScaled", "whenDeleted"})
  void aPolicyThatBeginsToDeleteClaimsIsALoss(String event) {
    var retaining = tree(SET.formatted(event + ": Retain"));
    var deleting = tree(SET.formatted(event + ": Delete"));

    assertThat(losses.ofChanging(retaining, deleting)).hasSize(1).allMatch(Action::needsApproval);
    assertThat(losses.ofChanging(deleting, deleting)).isEmpty();
    assertThat(losses.ofChanging(deleting, retaining)).isEmpty();
    assertThat(losses.ofChanging(ObjectId.of(deleting).blank(), deleting)).isEmpty();
  }

  @Test
  void soIsAVolumeThatIsNoLongerRetained() {
    assertThat(
            losses.ofChanging(tree(VOLUME.formatted("Retain")), tree(VOLUME.formatted("Delete"))))
        .hasSize(1);
  }

  @Test
  void aSchemaPrunesOnlyWhatItNeitherListsNorPreserves() {
    var schema =
        tree(
            "{properties: {spec: {properties: {free: {x-kubernetes-preserve-unknown-fields: true}, map: {additionalProperties: {type: string}}, list: {items: {properties: {kept: {}}}}}}}}");
    var object =
        tree(
            "{kind: Gadget, metadata: {name: g}, status: {a: 1}, spec: {gone: 1, free: {a: {b: 1}}, map: {a: b}, list: [{kept: 1, lost: 2}]}}");

    assertThat(Crd.pruned(schema, object)).containsExactly("spec.gone", "spec.list[].lost");
  }

  private static JsonNode tree(String yaml) {
    return new SourceFile("test", yaml).documents(new ArrayList<>()).getFirst().tree();
  }
}
