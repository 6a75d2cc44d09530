/** The doctor command. */
@NullMarked
package dev.chandler.cli.doctor;

import org.jspecify.annotations.NullMarked;
