/** Runs a policy module, in its pod or in a process of your own. */
@NullMarked
package dev.chandler.sdk.run;

import org.jspecify.annotations.NullMarked;
