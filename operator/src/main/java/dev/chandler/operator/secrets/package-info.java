/** Publishes bindings as Secrets, and renews the credentials in them. */
@NullMarked
package dev.chandler.operator.secrets;

import org.jspecify.annotations.NullMarked;
