/** Connects the reconciler to the API server. */
@NullMarked
package dev.chandler.operator.reconcile;

import org.jspecify.annotations.NullMarked;
