/** Checks an installation, and says how to fix what is wrong. The checks change nothing. */
@NullMarked
package dev.chandler.install.doctor;

import org.jspecify.annotations.NullMarked;
