/** Moves a module's instance whole, as a Resource that starts from the instance's state. */
@NullMarked
package dev.chandler.importers.module;

import org.jspecify.annotations.NullMarked;
