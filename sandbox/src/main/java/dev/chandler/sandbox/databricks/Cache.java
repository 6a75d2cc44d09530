package dev.chandler.sandbox.databricks;

/**
 * The caches inside Databricks. Each learns of a change after its own delay, and each route reads
 * from one of them.
 */
enum Cache {
  /**
   * Serves the status reads that a careful client polls. A change that shows here may not have
   * reached the other caches, which enforce it.
   */
  STATUS,
  METASTORE,
  STORAGE,
  CATALOG
}
