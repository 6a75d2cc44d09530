/** Benchmarks of credential delivery and renewal, both live and in simulated time. */
@NullMarked
package dev.chandler.bench.identity;

import org.jspecify.annotations.NullMarked;
