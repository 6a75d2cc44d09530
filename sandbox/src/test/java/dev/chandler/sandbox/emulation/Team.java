package dev.chandler.sandbox.emulation;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.Map;

/** One test's namespace. The test starts the names of its cloud resources with it. */
record Team(Emulator emulator, String namespace) {
  Team {
    emulator
        .kube()
        .resource("---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}")
        .create();
    emulator
        .kube()
        .resource("---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}")
        .inNamespace(namespace)
        .serverSideApply();
  }

  String prefix() {
    return namespace + "-";
  }

  void apply(String yaml) {
    emulator
        .kube()
        .resource(yaml.startsWith("---") ? yaml : "---\n" + yaml)
        .inNamespace(namespace)
        .serverSideApply();
  }

  Pod create(PodBuilder pod) {
    return emulator.kube().resource(pod.build()).create();
  }

  Pod pod(String name) {
    return emulator.kube().pods().inNamespace(namespace).withName(name).require();
  }

  void awaitRunning(String pod) {
    Emulator.eventually().until(() -> pod(pod).getStatus().getPhase(), "Running"::equals);
  }

  Resource<Secret> secretResource(String name) {
    return emulator.kube().secrets().inNamespace(namespace).withName(name);
  }

  void createSecret(String name, Map<String, String> content) {
    emulator
        .kube()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .endMetadata()
                .withStringData(content)
                .build())
        .create();
  }
}
