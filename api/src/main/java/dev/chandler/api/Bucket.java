package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** An S3 bucket. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@Categories(Api.CATEGORY)
@JsonClassDescription(
    "An S3 bucket: private, encrypted, versioned, and closed to requests without TLS.")
public final class Bucket extends CloudObject<BucketSpec> {}
