/** The import commands. */
@NullMarked
package dev.chandler.cli.importers;

import org.jspecify.annotations.NullMarked;
