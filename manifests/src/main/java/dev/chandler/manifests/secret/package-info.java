/** What goes into an object's Secret. */
@NullMarked
package dev.chandler.manifests.secret;

import org.jspecify.annotations.NullMarked;
