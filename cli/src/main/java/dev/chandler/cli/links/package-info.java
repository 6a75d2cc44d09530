/** Describes and checks the links between objects, from their specs alone. */
@NullMarked
package dev.chandler.cli.links;

import org.jspecify.annotations.NullMarked;
