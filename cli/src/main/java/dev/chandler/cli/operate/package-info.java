/** The commands of whoever is on call: approve, reconcile, export, and the custody of state. */
@NullMarked
package dev.chandler.cli.operate;

import org.jspecify.annotations.NullMarked;
