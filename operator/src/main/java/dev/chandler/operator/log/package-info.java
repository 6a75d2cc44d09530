/** The operator's log. */
@NullMarked
package dev.chandler.operator.log;

import org.jspecify.annotations.NullMarked;
