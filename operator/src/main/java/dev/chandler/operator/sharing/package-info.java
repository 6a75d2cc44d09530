/** Keeps copies of shared objects' Secrets in the namespaces whose pods bind them. */
@NullMarked
package dev.chandler.operator.sharing;

import org.jspecify.annotations.NullMarked;
