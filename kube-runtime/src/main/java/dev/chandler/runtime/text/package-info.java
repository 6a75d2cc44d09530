/** Makes untrusted text safe to print, on a terminal and in a log. */
@NullMarked
package dev.chandler.runtime.text;

import org.jspecify.annotations.NullMarked;
