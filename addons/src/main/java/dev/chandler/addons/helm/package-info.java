/** A Helm release as a step of the line, and the gateway to the Helm CLI. */
@NullMarked
package dev.chandler.addons.helm;

import org.jspecify.annotations.NullMarked;
