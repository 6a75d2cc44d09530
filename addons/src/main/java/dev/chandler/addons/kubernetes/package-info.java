/**
 * Objects in the cluster as desired state: the gateway to the API server, and a step that keeps
 * some.
 */
@NullMarked
package dev.chandler.addons.kubernetes;

import org.jspecify.annotations.NullMarked;
