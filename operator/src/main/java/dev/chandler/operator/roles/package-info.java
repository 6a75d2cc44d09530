/**
 * Provides credentials for roles that are requested in the way that kube-aws-iam-controller, kiam
 * and kube2iam expect.
 */
@NullMarked
package dev.chandler.operator.roles;

import org.jspecify.annotations.NullMarked;
