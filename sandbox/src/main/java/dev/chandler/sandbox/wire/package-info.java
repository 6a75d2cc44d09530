/** Types for the cloud's requests and replies, the interface of a service, and clients for moto. */
@NullMarked
package dev.chandler.sandbox.wire;

import org.jspecify.annotations.NullMarked;
