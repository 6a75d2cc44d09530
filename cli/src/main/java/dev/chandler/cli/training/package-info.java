/** Loads the classes that go into the CLI's class archive. */
@NullMarked
package dev.chandler.cli.training;

import org.jspecify.annotations.NullMarked;
