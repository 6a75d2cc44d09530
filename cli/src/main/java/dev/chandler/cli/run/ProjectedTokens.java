package dev.chandler.cli.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.chandler.aws.identity.PodToken;
import dev.chandler.core.CommandFailure;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ServiceAccountTokenProjection;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Collection;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The service account tokens that a container's variables point to, kept fresh as by a kubelet. */
final class ProjectedTokens implements AutoCloseable {
  private static final long LIFE_SECONDS = 3600;

  private final KubernetesClient client;
  private final Pod pod;
  private final Mounts mounts;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  ProjectedTokens(KubernetesClient client, Pod pod, Mounts mounts) {
    this.client = client;
    this.pod = pod;
    this.mounts = mounts;
  }

  void provide(Container container, Collection<String> values) {
    var volumes = Maps.uniqueIndex(pod.getSpec().getVolumes(), Volume::getName);
    for (var mount : container.getVolumeMounts()) {
      Stream.ofNullable(requireNonNull(volumes.get(mount.getName())).getProjected())
          .flatMap(it -> it.getSources().stream())
          .flatMap(it -> Stream.ofNullable(it.getServiceAccountToken()))
          .filter(
              it ->
                  it.getAudience() != null
                      && values.contains(mount.getMountPath() + "/" + it.getPath()))
          .forEach(it -> keepFresh(mount, it));
    }
  }

  private void keepFresh(VolumeMount mount, ServiceAccountTokenProjection projection) {
    Runnable write =
        () -> mounts.provide(mount, projection.getPath(), token(projection.getAudience()));
    write.run();
    var _ =
        timer.scheduleWithFixedDelay(
            () -> {
              try {
                write.run();
              } catch (KubernetesClientException | CommandFailure e) {
                // The current token stays valid for several more attempts.
              }
            },
            LIFE_SECONDS / 6,
            LIFE_SECONDS / 6,
            TimeUnit.SECONDS);
  }

  private String token(String audience) {
    var account = pod.getSpec().getServiceAccountName();
    var request =
        new TokenRequestBuilder()
            .withNewSpec()
            .withAudiences(audience)
            .withExpirationSeconds(LIFE_SECONDS);
    if (audience.equals(PodToken.POD_IDENTITY.audience())) {
      var bearer =
          client.pods().withField("spec.serviceAccountName", account).list().getItems().stream()
              .filter(it -> !it.isMarkedForDeletion())
              .findFirst()
              .orElseThrow(
                  () ->
                      new CommandFailure(
                          "Pod Identity takes only a pod's token, and no pod runs as service account "
                              + account))
              .getMetadata();
      request.withNewBoundObjectRef("v1", "Pod", bearer.getName(), bearer.getUid());
    }
    return client
        .serviceAccounts()
        .withName(account)
        .tokenRequest(request.endSpec().build())
        .getStatus()
        .getToken();
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
