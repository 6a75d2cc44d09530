/** Checks a set-up, and says how to mend it. It changes nothing. */
@NullMarked
package dev.chandler.install.doctor;

import org.jspecify.annotations.NullMarked;
