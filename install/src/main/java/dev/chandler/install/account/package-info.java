/**
 * What a new AWS account needs, as OpenTofu: roles, policies, the permissions boundary and the
 * state bucket.
 */
@NullMarked
package dev.chandler.install.account;

import org.jspecify.annotations.NullMarked;
