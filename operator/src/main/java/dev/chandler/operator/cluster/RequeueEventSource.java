package dev.chandler.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.ResourceAction;
import io.javaoperatorsdk.operator.processing.event.source.controller.ResourceEvent;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;

/** Brings a controller's objects passes that no change of their own has asked for. */
final class RequeueEventSource<R extends HasMetadata> extends SimpleInboundEventSource<R> {
  /** Unlike a wake-up, this reaches an object that the Java Operator SDK has no record of. */
  void announce(R object) {
    getEventHandler()
        .handleEvent(
            new ResourceEvent(ResourceAction.ADDED, ResourceID.fromResource(object), object));
  }
}
