/** A cluster and a cloud on loopback, as a set of processes with their data in one folder. */
@NullMarked
package dev.chandler.sandbox;

import org.jspecify.annotations.NullMarked;
