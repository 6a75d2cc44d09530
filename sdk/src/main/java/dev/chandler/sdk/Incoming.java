package dev.chandler.sdk;

import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/**
 * An object that the API server is about to store or delete. The request may still be rejected
 * afterwards.
 */
public abstract sealed class Incoming<T extends HasMetadata> extends Subject<T>
    permits Mutation, Validation {
  private final Request request;

  Incoming(Class<T> model, Request request) {
    super(model);
    this.request = request;
  }

  /** Returns the admission request, which says who sent it and what they asked for. */
  public Request request() {
    return request;
  }

  /**
   * Returns the request's namespace. The object's own {@code metadata.namespace} may still be
   * empty.
   */
  @Override
  public String namespace() {
    return request.namespace();
  }

  /** Returns a typed copy of the stored object, or empty if this is a create. */
  public Optional<T> old() {
    return request.oldObject().map(it -> Trees.bind(it, model));
  }

  /**
   * Returns whether the request is a dry run, in which case the callback must have no side effects.
   * Writes to the {@link Store} are safe, since they are discarded after a dry run.
   */
  public boolean isDryRun() {
    return request.isDryRun();
  }
}
