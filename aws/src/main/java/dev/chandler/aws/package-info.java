/**
 * What the AWS kinds share: the gateway to the SDK, names, tags, error classification and
 * permissions.
 */
@NullMarked
package dev.chandler.aws;

import org.jspecify.annotations.NullMarked;
