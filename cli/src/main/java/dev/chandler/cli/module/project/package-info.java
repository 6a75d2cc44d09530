/** Creates and compiles a policy module's Maven project. */
@NullMarked
package dev.chandler.cli.module.project;

import org.jspecify.annotations.NullMarked;
