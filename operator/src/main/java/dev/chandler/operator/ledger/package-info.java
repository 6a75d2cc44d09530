/** Keeps Ledgers in the cluster. */
@NullMarked
package dev.chandler.operator.ledger;

import org.jspecify.annotations.NullMarked;
