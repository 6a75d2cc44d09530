/** The permissions that Chandler needs in an AWS account, and the reads that check for them. */
@NullMarked
package dev.chandler.aws.permissions;

import org.jspecify.annotations.NullMarked;
