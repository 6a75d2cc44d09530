/** Reads existing resources for {@code chandler import aws}. Nothing here writes to AWS. */
@NullMarked
package dev.chandler.aws.live;

import org.jspecify.annotations.NullMarked;
