/** Queue: an SQS queue. */
@NullMarked
package dev.chandler.aws.queue;

import org.jspecify.annotations.NullMarked;
