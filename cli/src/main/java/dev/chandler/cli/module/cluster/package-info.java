/** Deploys a policy module to a cluster, and removes it. */
@NullMarked
package dev.chandler.cli.module.cluster;

import org.jspecify.annotations.NullMarked;
