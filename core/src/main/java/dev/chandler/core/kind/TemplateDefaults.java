package dev.chandler.core.kind;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Set;

/**
 * What a {@link Template} fills in where a spec leaves something out.
 *
 * @param kind the template's kind, for messages
 * @param completed by field, such as {@code inputs.shards}: the spec's value with the defaults in
 *     it. A field has a dot only after the spec's own field that holds it.
 * @param unknown the fields that get a default which cannot be worked out beforehand
 */
public record TemplateDefaults(String kind, Map<String, JsonNode> completed, Set<String> unknown) {
  public static final TemplateDefaults NONE = new TemplateDefaults("", Map.of(), Set.of());
}
