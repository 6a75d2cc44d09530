/** The gateway in front of moto: it logs each call, and refuses what AWS would. */
@NullMarked
package dev.chandler.sandbox.cloud;

import org.jspecify.annotations.NullMarked;
