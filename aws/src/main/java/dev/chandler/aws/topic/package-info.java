/** Topic: an SNS topic. */
@NullMarked
package dev.chandler.aws.topic;

import org.jspecify.annotations.NullMarked;
