/** The Bucket kind. */
@NullMarked
package dev.chandler.kinds.bucket;

import org.jspecify.annotations.NullMarked;
