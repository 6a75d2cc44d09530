/** Stores histories in the cluster, and learns from the API server who asks for each change. */
@NullMarked
package dev.chandler.operator.history;

import org.jspecify.annotations.NullMarked;
