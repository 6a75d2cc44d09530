/** Starts the operator, alone or in a sandbox. */
@NullMarked
package dev.chandler.cli.serve;

import org.jspecify.annotations.NullMarked;
