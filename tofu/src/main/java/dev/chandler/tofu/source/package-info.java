/**
 * Fetches an OpenTofu module from Git or a registry, and finds out what it takes, makes and gives.
 */
@NullMarked
package dev.chandler.tofu.source;

import org.jspecify.annotations.NullMarked;
