package dev.chandler.sdk;

import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/** An object that the API server is about to store or delete. It may yet refuse to. */
public abstract sealed class Incoming<T extends HasMetadata> extends Subject<T>
    permits Mutation, Validation {
  private final Request request;

  Incoming(Class<T> model, Request request) {
    super(model);
    this.request = request;
  }

  /** Who asks, and for what. */
  public Request request() {
    return request;
  }

  /** The request's namespace. The object's own may still be empty. */
  @Override
  public String namespace() {
    return request.namespace();
  }

  /** A typed copy of the stored object, unless this is a create. */
  public Optional<T> old() {
    return request.oldObject().map(it -> Trees.bind(it, model));
  }

  /** Nothing will be stored, so have no side effect. The {@link Store} sees to its own. */
  public boolean isDryRun() {
    return request.isDryRun();
  }
}
