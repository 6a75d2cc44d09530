/**
 * Runs the Databricks simulator inside a test or a benchmark, on a virtual clock and with no
 * network.
 */
@NullMarked
package dev.chandler.sandbox.databricks.inprocess;

import org.jspecify.annotations.NullMarked;
