/**
 * The kind Lakehouse: a Databricks workspace and its metastore, in an order that works the first
 * time.
 */
@NullMarked
package dev.chandler.databricks.lakehouse;

import org.jspecify.annotations.NullMarked;
