/** Installs, upgrades and removes Chandler in a cluster. */
@NullMarked
package dev.chandler.install.cluster;

import org.jspecify.annotations.NullMarked;
