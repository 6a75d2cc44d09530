package dev.chandler.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.ResourceAction;
import io.javaoperatorsdk.operator.processing.event.source.controller.ResourceEvent;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;

/** Requeues a controller's objects for reasons other than a change to the object itself. */
final class RequeueEventSource<R extends HasMetadata> extends SimpleInboundEventSource<R> {
  /**
   * Sends an ADDED event. Unlike a plain requeue, this works for an object of which the Java
   * Operator SDK has no record.
   */
  void announce(R object) {
    getEventHandler()
        .handleEvent(
            new ResourceEvent(ResourceAction.ADDED, ResourceID.fromResource(object), object));
  }
}
