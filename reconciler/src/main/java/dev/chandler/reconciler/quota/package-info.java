/** The stored totals by which objects that are reconciled at once stay within a quota together. */
@NullMarked
package dev.chandler.reconciler.quota;

import org.jspecify.annotations.NullMarked;
