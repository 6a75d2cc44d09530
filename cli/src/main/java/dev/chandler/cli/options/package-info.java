/** What several commands share: flags, the checkout, and how they fail. */
@NullMarked
package dev.chandler.cli.options;

import org.jspecify.annotations.NullMarked;
