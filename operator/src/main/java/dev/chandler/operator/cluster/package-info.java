/** What the operator's parts share of Kubernetes: watches, Events, Secrets and controllers. */
@NullMarked
package dev.chandler.operator.cluster;

import org.jspecify.annotations.NullMarked;
