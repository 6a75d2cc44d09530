/** The links between objects: resource policies, KMS keys, and what users ask of owners. */
@NullMarked
package dev.chandler.aws.links;

import org.jspecify.annotations.NullMarked;
