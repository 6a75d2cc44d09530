package dev.chandler.api;

import io.fabric8.kubernetes.api.model.Namespaced;

/**
 * A namespaced object that an app team owns. It represents a resource in an AWS account, and pods
 * can be bound to it.
 */
public abstract class CloudObject<S extends CloudSpec> extends PlacedObject<S>
    implements Namespaced {}
