package dev.chandler.operator.cluster;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.EventRecorder;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes Kubernetes Events, on a best-effort basis: a failure to write one is only logged. */
public final class KubernetesEvents implements EventRecorder {
  private static final Logger LOG = LoggerFactory.getLogger(KubernetesEvents.class);
  private static final int MAX_MESSAGE_LENGTH = 1024;

  private final KubernetesClient client;
  private final InstantSource clock;

  public KubernetesEvents(KubernetesClient client, InstantSource clock) {
    this.client = client;
    this.clock = clock;
  }

  @Override
  public void normal(HasMetadata object, String reason, String message) {
    write("Normal", object, reason, message);
  }

  @Override
  public void warning(HasMetadata object, String reason, String message) {
    write("Warning", object, reason, message);
  }

  /** Writes a Normal Event without logging it, for callers that write their own log line. */
  public void quietly(HasMetadata object, String reason, String message) {
    create("Normal", object, reason, message);
  }

  private void write(String type, HasMetadata object, String reason, String message) {
    LOG.info("{}: {}: {}", ObjectKey.of(object), reason, message);
    create(type, object, reason, message);
  }

  private void create(String type, HasMetadata object, String reason, String message) {
    var metadata = object.getMetadata();
    var now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    var event =
        new EventBuilder()
            .withNewMetadata()
            .withGenerateName(metadata.getName() + "-")
            .withNamespace(requireNonNullElse(metadata.getNamespace(), "default"))
            .endMetadata()
            .withInvolvedObject(
                new ObjectReferenceBuilder()
                    .withApiVersion(object.getApiVersion())
                    .withKind(object.getKind())
                    .withNamespace(metadata.getNamespace())
                    .withName(metadata.getName())
                    .withUid(metadata.getUid())
                    .build())
            .withType(type)
            .withReason(reason)
            .withMessage(Ascii.truncate(message, MAX_MESSAGE_LENGTH, "..."))
            .withNewSource("chandler", null)
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(1)
            .build();
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      if (!isInTerminatingNamespace(e)) {
        LOG.warn("Could not write an Event for {}: {}", ObjectKey.of(object), e.getMessage());
      }
    }
  }

  /** A namespace that is being deleted takes no Event, which is no fault. */
  private static boolean isInTerminatingNamespace(KubernetesClientException e) {
    return e.getStatus() != null
        && e.getStatus().getDetails() != null
        && e.getStatus().getDetails().getCauses().stream()
            .anyMatch(it -> "NamespaceTerminating".equals(it.getReason()));
  }
}
