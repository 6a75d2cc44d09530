/** The shop's orders app. */
@NullMarked
package dev.chandler.examples.shop;

import org.jspecify.annotations.NullMarked;
