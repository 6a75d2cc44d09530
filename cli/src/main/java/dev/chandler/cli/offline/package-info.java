/** The commands that need no cluster. */
@NullMarked
package dev.chandler.cli.offline;

import org.jspecify.annotations.NullMarked;
