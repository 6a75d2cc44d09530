package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** A further login to a LogicalDatabase. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription(
    "A login that may read, or read and write, the tables of one LogicalDatabase.")
public final class DatabaseUser extends CloudObject<DatabaseUserSpec> {}
