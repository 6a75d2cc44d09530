/** Waiting for Deployments. */
@NullMarked
package dev.chandler.install.rollout;

import org.jspecify.annotations.NullMarked;
