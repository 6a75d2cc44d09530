/** Decides one admission request from a policy module's bindings, with no network access. */
@NullMarked
package dev.chandler.sdk.admission;

import org.jspecify.annotations.NullMarked;
