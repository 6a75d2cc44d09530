/** Serves capabilities to the API server. */
@NullMarked
package dev.chandler.sdk.server;

import org.jspecify.annotations.NullMarked;
