package dev.chandler.operator.environment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Pattern;

/** The values that a container takes from its pod. Those that depend on a node may be unknown. */
record DownwardApi(JsonNode pod) {
  private static final Pattern SUBSCRIPT =
      Pattern.compile("metadata\\.(labels|annotations)\\['(.*)']");

  /** Resolves a {@code fieldRef}. A label or an annotation that the pod lacks is empty text. */
  Optional<String> field(JsonNode reference) {
    var path = reference.path("fieldPath").asText();
    var subscript = SUBSCRIPT.matcher(path);
    if (subscript.matches()) {
      return Optional.of(
          pod.path("metadata").path(subscript.group(1)).path(subscript.group(2)).asText());
    }
    var value = pod.at("/" + path.replace('.', '/'));
    return Optional.of(
            value.isArray()
                ? value.valueStream().map(it -> it.path("ip").asText()).collect(joining(","))
                : value.asText(""))
        .filter(it -> !it.isEmpty());
  }

  /** Resolves a {@code resourceFieldRef}. A limit that is not set is that of the node. */
  Optional<String> resource(JsonNode reference, JsonNode own) {
    var name = reference.path("containerName").asText();
    var container =
        new PodContents(pod)
            .containers().stream()
                .filter(it -> it.path("name").asText().equals(name))
                .map(JsonNode.class::cast)
                .findFirst()
                .orElse(own);
    var resource = reference.path("resource").asText();
    try {
      var amount = amount(container.at("/resources/" + resource.replaceFirst("\\.", "/")));
      if (amount.signum() == 0 && resource.startsWith("limits.")) {
        return Optional.empty();
      }
      var divisor = amount(reference.path("divisor"));
      return Optional.of(
          amount
              .divide(divisor.signum() == 0 ? BigDecimal.ONE : divisor, 0, RoundingMode.CEILING)
              .toPlainString());
    } catch (IllegalArgumentException | ArithmeticException refusedByTheApiServer) {
      return Optional.empty();
    }
  }

  private static BigDecimal amount(JsonNode quantity) {
    return new Quantity(quantity.asText("0")).getNumericalAmount();
  }
}
