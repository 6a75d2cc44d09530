/** The Catalog kind: a Unity Catalog catalog with its own storage, its schemas and its grants. */
@NullMarked
package dev.chandler.databricks.catalog;

import org.jspecify.annotations.NullMarked;
