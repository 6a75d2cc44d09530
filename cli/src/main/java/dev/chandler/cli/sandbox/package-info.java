/** Starts the operator, alone or in a sandbox. */
@NullMarked
package dev.chandler.cli.sandbox;

import org.jspecify.annotations.NullMarked;
