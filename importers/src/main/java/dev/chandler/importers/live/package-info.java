/** Translates what the operator has read from AWS. */
@NullMarked
package dev.chandler.importers.live;

import org.jspecify.annotations.NullMarked;
