package dev.chandler.kinds.identity;

import dev.chandler.api.IdentitySpec;
import dev.chandler.kinds.bucket.BucketOutputs;

/** An entry of {@code spec.access}, with its bucket looked up. */
record BucketAccess(BucketOutputs bucket, IdentitySpec.Level level) {}
