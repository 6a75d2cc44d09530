package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** An object to approve or deny, as it is after all mutations. Do not modify the object. */
public final class Validation<T extends HasMetadata> extends Incoming<T> {
  Validation(Class<T> model, Request request) {
    super(model, request);
  }

  @Override
  JsonNode tree() {
    return request().object();
  }
}
