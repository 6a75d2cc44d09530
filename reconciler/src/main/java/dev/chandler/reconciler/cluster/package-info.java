/**
 * What the reconciler needs from Kubernetes, as interfaces. The operator implements them with a
 * client, and tests implement them in memory.
 */
@NullMarked
package dev.chandler.reconciler.cluster;

import org.jspecify.annotations.NullMarked;
