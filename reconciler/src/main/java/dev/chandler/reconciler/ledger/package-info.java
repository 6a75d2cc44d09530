/** Finds and opens Ledgers, in the cluster or in a remote store. */
@NullMarked
package dev.chandler.reconciler.ledger;

import org.jspecify.annotations.NullMarked;
