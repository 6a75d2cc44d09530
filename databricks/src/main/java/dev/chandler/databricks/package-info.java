/** The gateway to the Databricks SDK, and what Lakehouses and Catalogs have in common. */
@NullMarked
package dev.chandler.databricks;

import org.jspecify.annotations.NullMarked;
