package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import java.util.List;

/**
 * RDS ignores a write that changes only a parameter's apply method, so the provider would plan that
 * change for ever. A parameter that already has the wanted value therefore keeps the method that
 * RDS reports.
 */
final class ParameterMethods {
  private ParameterMethods() {}

  static Resource refit(Resource resource, JsonNode present) {
    if (!resource.type().equals("aws_db_parameter_group")
        || !(resource.arguments().values().get("parameter") instanceof List<?> wanted)) {
      return resource;
    }
    return resource.with(
        "parameter",
        wanted.stream().map(it -> refit((Block) it, present.path("parameter"))).toList());
  }

  private static Block refit(Block wanted, JsonNode present) {
    return present
        .valueStream()
        .filter(
            it ->
                it.path("name")
                        .asText()
                        .equalsIgnoreCase(String.valueOf(wanted.values().get("name")))
                    && it.path("value").asText().equals(wanted.values().get("value")))
        .findFirst()
        .map(it -> wanted.and("apply_method", it.path("apply_method").asText()))
        .orElse(wanted);
  }
}
