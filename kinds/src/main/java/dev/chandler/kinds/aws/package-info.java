/** What every AWS kind shares: the account, names, tags, errors, and the gateway to the SDK. */
@NullMarked
package dev.chandler.kinds.aws;

import org.jspecify.annotations.NullMarked;
