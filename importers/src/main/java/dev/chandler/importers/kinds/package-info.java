/** For each kind, how its spec is worked out from a resource that exists. */
@NullMarked
package dev.chandler.importers.kinds;

import org.jspecify.annotations.NullMarked;
