/**
 * The Kubernetes plumbing that the operator's parts share: watches, Events, Secrets and
 * controllers.
 */
@NullMarked
package dev.chandler.operator.cluster;

import org.jspecify.annotations.NullMarked;
