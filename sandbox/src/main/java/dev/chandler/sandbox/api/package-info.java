/**
 * Code that the emulated services share: AWS's wire protocols, driven by its API models, and
 * storage for records.
 */
@NullMarked
package dev.chandler.sandbox.api;

import org.jspecify.annotations.NullMarked;
