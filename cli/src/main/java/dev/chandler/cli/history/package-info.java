/** {@code chandler history}. */
@NullMarked
package dev.chandler.cli.history;

import org.jspecify.annotations.NullMarked;
