/**
 * The SDK for writing admission policy and watches in plain Java. Start at {@link
 * dev.chandler.sdk.Capability} and {@link dev.chandler.sdk.CapabilityModule}. The SDK depends on no
 * cloud library.
 */
@NullMarked
package dev.chandler.sdk;

import org.jspecify.annotations.NullMarked;
