package dev.chandler.core.kind;

/**
 * A kind that needs such wide permissions in the cluster that only the add-on operator reconciles
 * it.
 */
public interface Privileged<S> extends Kind<S> {}
