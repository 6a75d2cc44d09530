/** The translators of databases, caches, Kafka clusters and their users. */
@NullMarked
package dev.chandler.importers.kinds.servers;

import org.jspecify.annotations.NullMarked;
