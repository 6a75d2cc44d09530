/** Certificates for servers and clients. */
@NullMarked
package dev.chandler.sdk.tls;

import org.jspecify.annotations.NullMarked;
