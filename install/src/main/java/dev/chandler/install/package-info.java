/** What a cluster needs before the operator can run in it. */
@NullMarked
package dev.chandler.install;

import org.jspecify.annotations.NullMarked;
