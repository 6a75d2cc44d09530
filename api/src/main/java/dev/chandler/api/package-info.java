/** The kinds as users write them. The CRDs are generated from these types. */
@NullMarked
package dev.chandler.api;

import org.jspecify.annotations.NullMarked;
