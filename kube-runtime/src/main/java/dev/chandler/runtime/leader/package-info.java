/** Leader election with a Lease. */
@NullMarked
package dev.chandler.runtime.leader;

import org.jspecify.annotations.NullMarked;
