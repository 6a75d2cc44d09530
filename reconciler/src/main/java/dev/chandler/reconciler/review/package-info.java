/** Puts actions into the form in which people read them, in plans and in histories. */
@NullMarked
package dev.chandler.reconciler.review;

import org.jspecify.annotations.NullMarked;
