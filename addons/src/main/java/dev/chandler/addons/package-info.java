/**
 * The Addon kind: a Helm release, and the supporting objects for its namespace and service account.
 */
@NullMarked
package dev.chandler.addons;

import org.jspecify.annotations.NullMarked;
