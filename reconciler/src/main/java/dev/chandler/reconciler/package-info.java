/**
 * Reconciles, previews and removes objects of any kind. It reaches Kubernetes and the cloud only
 * through interfaces.
 */
@NullMarked
package dev.chandler.reconciler;

import org.jspecify.annotations.NullMarked;
