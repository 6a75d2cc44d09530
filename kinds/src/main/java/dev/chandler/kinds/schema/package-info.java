/** Checks values against the CRDs' schemas, with no API server. */
@NullMarked
package dev.chandler.kinds.schema;

import org.jspecify.annotations.NullMarked;
