/** Works out a container's environment variables as a kubelet does, and where each comes from. */
@NullMarked
package dev.chandler.operator.environment;

import org.jspecify.annotations.NullMarked;
