/** Benchmarks. Each measures Chandler and a peer in the same run, and reports the ratio. */
@NullMarked
package dev.chandler.bench;

import org.jspecify.annotations.NullMarked;
