/** Reads and converts Kubernetes objects as JSON. */
@NullMarked
package dev.chandler.runtime.json;

import org.jspecify.annotations.NullMarked;
