/** The command lines of the operator and the add-on operator. */
@NullMarked
package dev.chandler.operator.command;

import org.jspecify.annotations.NullMarked;
