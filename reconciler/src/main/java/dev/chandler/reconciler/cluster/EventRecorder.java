package dev.chandler.reconciler.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** Writes Kubernetes Events. A failure to write one is never thrown. */
public interface EventRecorder {
  void normal(HasMetadata object, String reason, String message);

  void warning(HasMetadata object, String reason, String message);
}
