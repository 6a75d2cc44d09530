/** SNS: the gateway authorizes and checks each call, and moto carries it out. */
@NullMarked
package dev.chandler.sandbox.sns;

import org.jspecify.annotations.NullMarked;
