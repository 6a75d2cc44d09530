/** Runs a local command as a workload's pod would be run. */
@NullMarked
package dev.chandler.cli.run;

import org.jspecify.annotations.NullMarked;
