/**
 * The state of a module's existing instance, which a team supplies, and how a Resource takes it.
 */
@NullMarked
package dev.chandler.recipes.state;

import org.jspecify.annotations.NullMarked;
