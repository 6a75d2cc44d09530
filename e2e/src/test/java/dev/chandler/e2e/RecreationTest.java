package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.e2e.rig.Team;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.Controllers;
import dev.chandler.operator.cluster.NamespaceOwnership;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.reconciler.cluster.ClusterReader;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class RecreationTest {
  @Test
  void anObjectThatIsMadeAgainBeforeItsDeletionHasBeenHandledGetsItsPass(Team team) {
    Set<String> added = ConcurrentHashMap.newKeySet();
    Set<String> reconciled = ConcurrentHashMap.newKeySet();
    var logic =
        new Controller.Logic<ConfigMap>() {
          @Override
          public InformerConfiguration<ConfigMap>.Builder watched() {
            return InformerConfiguration.builder(ConfigMap.class)
                .withLabelSelector("of=" + team.namespace())
                .withOnAddFilter(it -> added.add(it.getMetadata().getUid()));
          }

          @Override
          public Optional<Duration> reconcile(ConfigMap object, ClusterReader reader) {
            reconciled.add(object.getMetadata().getUid());
            return Optional.empty();
          }

          @Override
          public void forget(ObjectKey key) {
            eventually().until(() -> added.size() == 2);
          }
        };
    var kube = team.rig().kube();
    var map =
        kube.resource(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace(team.namespace())
                .withName("a")
                .addToLabels("of", team.namespace())
                .endMetadata()
                .build());

    try (var watches = new Watches(kube);
        var controllers = new Controllers(kube, watches, NamespaceOwnership.ALL)) {
      controllers.add(logic);
      controllers.start();
      map.create();
      eventually().until(() -> reconciled.size() == 1);
      map.delete();
      var second = map.create().getMetadata().getUid();

      eventually().untilAsserted(() -> assertThat(reconciled).contains(second));
    }
  }
}
