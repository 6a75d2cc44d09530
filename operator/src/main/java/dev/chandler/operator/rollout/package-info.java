/** Rolls the workloads whose Secrets or ConfigMaps have changed. */
@NullMarked
package dev.chandler.operator.rollout;

import org.jspecify.annotations.NullMarked;
