/** Cache: an ElastiCache replication group. */
@NullMarked
package dev.chandler.aws.cache;

import org.jspecify.annotations.NullMarked;
