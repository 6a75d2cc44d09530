/** The entry point, and the list of commands. */
@NullMarked
package dev.chandler.cli;

import org.jspecify.annotations.NullMarked;
