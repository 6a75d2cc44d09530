/**
 * What a kind implements: {@link dev.chandler.core.kind.Kind}, and one interface for each optional
 * capability.
 */
@NullMarked
package dev.chandler.core.kind;

import org.jspecify.annotations.NullMarked;
