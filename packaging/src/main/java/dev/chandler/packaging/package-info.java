/** What {@code ./dev dist} writes: Chandler's own packages. */
@NullMarked
package dev.chandler.packaging;

import org.jspecify.annotations.NullMarked;
