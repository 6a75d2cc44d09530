/** SNS: topics, subscriptions and their deliveries to queues, all of which the gateway holds. */
@NullMarked
package dev.chandler.sandbox.sns;

import org.jspecify.annotations.NullMarked;
