/** Records each change to an object, with who asked and who approved, and keeps that bounded. */
@NullMarked
package dev.chandler.reconciler.history;

import org.jspecify.annotations.NullMarked;
