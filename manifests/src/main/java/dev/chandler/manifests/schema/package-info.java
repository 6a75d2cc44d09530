/** Checks values against the CRDs' schemas, with no API server. */
@NullMarked
package dev.chandler.manifests.schema;

import org.jspecify.annotations.NullMarked;
