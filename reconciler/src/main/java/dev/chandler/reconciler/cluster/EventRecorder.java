package dev.chandler.reconciler.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** Writes Kubernetes Events. These methods do not throw if an Event cannot be written. */
public interface EventRecorder {
  void normal(HasMetadata object, String reason, String message);

  void warning(HasMetadata object, String reason, String message);
}
