/** The Account kind. */
@NullMarked
package dev.chandler.aws.account;

import org.jspecify.annotations.NullMarked;
