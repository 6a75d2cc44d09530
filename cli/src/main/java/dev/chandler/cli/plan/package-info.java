/** Shows what manifests would do in the cloud. */
@NullMarked
package dev.chandler.cli.plan;

import org.jspecify.annotations.NullMarked;
