/** Benchmarks. Each runs a peer in the same run, and ends with the ratio. */
@NullMarked
package dev.chandler.bench;

import org.jspecify.annotations.NullMarked;
