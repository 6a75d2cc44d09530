/** The arithmetic of an Account's quotas, which is the same for files, a plan and a reconcile. */
@NullMarked
package dev.chandler.manifests.quota;

import org.jspecify.annotations.NullMarked;
