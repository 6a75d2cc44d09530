package dev.chandler.sandbox.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.chandler.sandbox.server.Child;
import dev.chandler.sandbox.server.Command;
import dev.chandler.sdk.run.ModuleMain;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs a stock image's entry point as a local process. The process gets the pod's environment
 * variables, Secrets and memory limit, and only its service account's Kubernetes permissions.
 */
record ModuleProcess(KubernetesClient client, Pod pod, String address, Path folder) {
  Child start() throws IOException {
    var container = pod.getSpec().getContainers().getFirst();
    var environment = new HashMap<String, String>();
    container.getEnvFrom().stream()
        .filter(it -> it.getSecretRef() != null)
        .forEach(
            it ->
                secret(it.getSecretRef().getName())
                    .forEach((name, value) -> environment.put(name, new String(value, UTF_8))));
    container.getEnv().forEach(it -> environment.put(it.getName(), value(it)));
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    var arguments =
        new ArrayList<>(container.getArgs().stream().map(it -> expand(it, environment)).toList());
    for (var mount : container.getVolumeMounts()) {
      var local = Files.createDirectories(folder.resolve(mount.getName()));
      fill(mount.getName(), local);
      var path = Pattern.compile("(?<=^|=)" + Pattern.quote(mount.getMountPath()) + "(?=/|$)");
      UnaryOperator<String> moved =
          it -> path.matcher(it).replaceFirst(Matcher.quoteReplacement(local.toString()));
      environment.replaceAll((_, value) -> moved.apply(value));
      arguments.replaceAll(moved);
    }
    environment.put(
        "KUBECONFIG", Files.writeString(folder.resolve("kubeconfig"), kubeconfig()).toString());
    var command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(ModuleMain.JVM_OPTIONS);
    command.addAll(
        List.of(
            "-XX:MaxRAM="
                + container
                    .getResources()
                    .getLimits()
                    .getOrDefault("memory", new Quantity("1Gi"))
                    .getNumericalAmount()
                    .longValue(),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp"))));
    command.addAll(StockImage.of(pod).orElseThrow().entryPoint());
    command.addAll(arguments);
    return new Child(new Command(command, environment, "TERM"), folder);
  }

  private static String expand(String argument, Map<String, String> environment) {
    return Pattern.compile("\\$\\$|\\$\\((\\w+)\\)")
        .matcher(argument)
        .replaceAll(
            it ->
                Matcher.quoteReplacement(
                    it.group(1) == null ? "$" : environment.getOrDefault(it.group(1), it.group())));
  }

  private Map<String, byte[]> secret(String name) {
    var secret =
        client.secrets().inNamespace(pod.getMetadata().getNamespace()).withName(name).require();
    return Maps.transformValues(secret.getData(), Base64.getDecoder()::decode);
  }

  private String value(EnvVar variable) {
    if (variable.getValueFrom() == null || variable.getValueFrom().getFieldRef() == null) {
      return Strings.nullToEmpty(variable.getValue()).replace("$$", "$");
    }
    return switch (variable.getValueFrom().getFieldRef().getFieldPath()) {
      case "status.podIP" -> address;
      case "metadata.name" -> pod.getMetadata().getName();
      case "metadata.namespace" -> pod.getMetadata().getNamespace();
      default -> "";
    };
  }

  private void fill(String volumeName, Path local) throws IOException {
    for (var volume : pod.getSpec().getVolumes()) {
      if (volume.getName().equals(volumeName) && volume.getSecret() != null) {
        for (var file : secret(volume.getSecret().getSecretName()).entrySet()) {
          Files.write(local.resolve(file.getKey()), file.getValue());
        }
      }
    }
  }

  private String kubeconfig() {
    var metadata = pod.getMetadata();
    var request =
        new TokenRequestBuilder()
            .withNewSpec()
            .withExpirationSeconds(TimeUnit.DAYS.toSeconds(365))
            .withNewBoundObjectRef("v1", "Pod", metadata.getName(), metadata.getUid())
            .endSpec();
    var token =
        client
            .serviceAccounts()
            .inNamespace(metadata.getNamespace())
            .withName(pod.getSpec().getServiceAccountName())
            .tokenRequest(request.build());
    return """
        apiVersion: v1
        kind: Config
        current-context: pod
        contexts: [{name: pod, context: {cluster: pod, user: pod, namespace: %s}}]
        clusters: [{name: pod, cluster: {server: '%s', certificate-authority-data: %s}}]
        users: [{name: pod, user: {token: %s}}]
        """
        .formatted(
            metadata.getNamespace(),
            client.getMasterUrl(),
            client.getConfiguration().getCaCertData(),
            token.getStatus().getToken());
  }
}
