/** What Chandler needs in an AWS account, and the reads that tell whether it has that. */
@NullMarked
package dev.chandler.aws.permissions;

import org.jspecify.annotations.NullMarked;
