/** The Recipe kind offers an OpenTofu module. The Resource kind runs that module for one team. */
@NullMarked
package dev.chandler.recipes;

import org.jspecify.annotations.NullMarked;
