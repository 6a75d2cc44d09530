package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A Databricks workspace and its metastore. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription(
    "A Databricks workspace and its Unity Catalog metastore, with their buckets, roles and network.")
@StatusField(name = "host", description = "The URL of the workspace.")
public final class Lakehouse extends PlacedObject<LakehouseSpec> {}
