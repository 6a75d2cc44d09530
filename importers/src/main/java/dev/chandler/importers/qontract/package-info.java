/**
 * Turns the entries of an app-interface tree into objects that adopt what qontract-reconcile made.
 */
@NullMarked
package dev.chandler.importers.qontract;

import org.jspecify.annotations.NullMarked;
