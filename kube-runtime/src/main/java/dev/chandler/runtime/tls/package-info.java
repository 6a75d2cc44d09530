/** Certificates for servers and clients. */
@NullMarked
package dev.chandler.runtime.tls;

import org.jspecify.annotations.NullMarked;
