/** A Secret that several replicas change safely. */
@NullMarked
package dev.chandler.runtime.store;

import org.jspecify.annotations.NullMarked;
