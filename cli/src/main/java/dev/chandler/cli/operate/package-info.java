/** The commands for operating Chandler: approve, reconcile, export, and those that manage state. */
@NullMarked
package dev.chandler.cli.operate;

import org.jspecify.annotations.NullMarked;
