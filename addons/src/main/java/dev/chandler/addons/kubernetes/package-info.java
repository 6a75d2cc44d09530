/**
 * Kubernetes objects as desired state: the gateway to the API server, and a step that maintains a
 * set of objects.
 */
@NullMarked
package dev.chandler.addons.kubernetes;

import org.jspecify.annotations.NullMarked;
