/** A Helm release as a step of the stage pipeline, and the gateway to the Helm CLI. */
@NullMarked
package dev.chandler.addons.helm;

import org.jspecify.annotations.NullMarked;
