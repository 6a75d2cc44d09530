/** Recipe: an OpenTofu module on offer. Resource: what it makes for one team. */
@NullMarked
package dev.chandler.recipes;

import org.jspecify.annotations.NullMarked;
