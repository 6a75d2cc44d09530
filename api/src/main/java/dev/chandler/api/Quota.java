package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.Map;

/** The most that each of the selected namespaces may have in an Account. */
public record Quota(
    @Required
        @JsonPropertyDescription(
            "A label selector for the namespaces. Each of them has totals of its own. Write {} for every namespace.")
        NamespaceSelector namespaces,
    @Required
        @Size(min = 1, max = 100)
        @JsonPropertyDescription(
            "The highest totals. A kind, such as Database, counts objects. A kind and a numeric field, such as Database.storageGiB, adds that field up. Cache.nodes counts nodes.")
        Map<String, Long> max) {}
