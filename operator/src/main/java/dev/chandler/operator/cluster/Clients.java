package dev.chandler.operator.cluster;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.chandler.api.Status;
import dev.chandler.runtime.json.TolerantSerialization;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;

/**
 * Builds Kubernetes clients that can read any object that the API server stores. Build every client
 * of the operator and the CLI here.
 */
public final class Clients {
  private Clients() {}

  public static KubernetesClientBuilder builder(Config config) {
    return new KubernetesClientBuilder()
        .withConfig(config)
        .withKubernetesSerialization(serialization());
  }

  static TolerantSerialization serialization() {
    return new TolerantSerialization(
        new SimpleModule().setMixInAnnotation(Status.Condition.class, EmptyIfAbsent.class));
  }

  /**
   * Reads a condition's missing fields as empty strings. The CRD requires none of them, and a
   * tenant may be able to write a status.
   */
  interface EmptyIfAbsent {
    @JsonSetter(nulls = Nulls.AS_EMPTY)
    String type();

    @JsonSetter(nulls = Nulls.AS_EMPTY)
    String status();

    @JsonSetter(nulls = Nulls.AS_EMPTY)
    String reason();

    @JsonSetter(nulls = Nulls.AS_EMPTY)
    String message();

    @JsonSetter(nulls = Nulls.AS_EMPTY)
    String lastTransitionTime();
  }
}
