/** Keeps Ledgers in an Account's S3 bucket. */
@NullMarked
package dev.chandler.aws.state;

import org.jspecify.annotations.NullMarked;
