/** The commands that install and uninstall Chandler. */
@NullMarked
package dev.chandler.cli.install;

import org.jspecify.annotations.NullMarked;
