/**
 * The Lakehouse kind: a Databricks workspace and its metastore, created in an order that succeeds
 * on the first attempt.
 */
@NullMarked
package dev.chandler.databricks.lakehouse;

import org.jspecify.annotations.NullMarked;
