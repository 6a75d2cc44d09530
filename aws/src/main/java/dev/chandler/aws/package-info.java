/** What the AWS kinds share: the gateway to the SDK, names, tags, error classes and permissions. */
@NullMarked
package dev.chandler.aws;

import org.jspecify.annotations.NullMarked;
