/** The Bucket kind. */
@NullMarked
package dev.chandler.aws.bucket;

import org.jspecify.annotations.NullMarked;
