/** Tests a policy module in a unit test, with no cluster. */
@NullMarked
package dev.chandler.sdk.testkit;

import org.jspecify.annotations.NullMarked;
