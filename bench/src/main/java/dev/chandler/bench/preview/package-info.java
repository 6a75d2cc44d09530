/** The benchmark of throwaway environments. */
@NullMarked
package dev.chandler.bench.preview;

import org.jspecify.annotations.NullMarked;
