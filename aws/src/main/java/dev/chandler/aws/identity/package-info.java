/** The Identity kind. */
@NullMarked
package dev.chandler.aws.identity;

import org.jspecify.annotations.NullMarked;
