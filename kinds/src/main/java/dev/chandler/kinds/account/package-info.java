/** The Account kind. */
@NullMarked
package dev.chandler.kinds.account;

import org.jspecify.annotations.NullMarked;
