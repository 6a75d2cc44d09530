/** KafkaCluster and KafkaUser: MSK, and its SCRAM users. */
@NullMarked
package dev.chandler.aws.kafka;

import org.jspecify.annotations.NullMarked;
