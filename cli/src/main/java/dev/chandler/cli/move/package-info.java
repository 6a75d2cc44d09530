/** The commands that pass a resource to another object, or to none. */
@NullMarked
package dev.chandler.cli.move;

import org.jspecify.annotations.NullMarked;
