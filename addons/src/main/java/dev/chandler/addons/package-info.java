/**
 * The kind Addon: a Helm release, and all around it that follows from its namespace and service
 * account.
 */
@NullMarked
package dev.chandler.addons;

import org.jspecify.annotations.NullMarked;
