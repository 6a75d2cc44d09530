/**
 * Fetches an OpenTofu module from Git or a registry, and finds its variables, resources and
 * outputs.
 */
@NullMarked
package dev.chandler.tofu.source;

import org.jspecify.annotations.NullMarked;
