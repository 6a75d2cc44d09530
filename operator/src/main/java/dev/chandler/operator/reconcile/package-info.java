/** The one reconciler, which takes objects of every kind along the line. */
@NullMarked
package dev.chandler.operator.reconcile;

import org.jspecify.annotations.NullMarked;
