/** The health endpoints, webhook address and Kubernetes objects of a server. */
@NullMarked
package dev.chandler.runtime.serving;

import org.jspecify.annotations.NullMarked;
