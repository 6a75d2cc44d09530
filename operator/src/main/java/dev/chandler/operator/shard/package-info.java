/** Decides which Deployment serves each namespace, and hands namespaces over between them. */
@NullMarked
package dev.chandler.operator.shard;

import org.jspecify.annotations.NullMarked;
