/** Wires bindings into pods, and holds each pod with a scheduling gate until its bindings exist. */
@NullMarked
package dev.chandler.operator.wiring;

import org.jspecify.annotations.NullMarked;
