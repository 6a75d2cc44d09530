package dev.chandler.sdk.admission;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.Decision;
import dev.chandler.sdk.Request;
import java.util.List;
import java.util.Optional;

/**
 * A decision as it is logged, and as {@code chandler module monitor} reads it back. The line has
 * the patch's paths but not its values, which may be secret.
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record DecisionLine(
    String module,
    String stage,
    String operation,
    String kind,
    String namespace,
    String name,
    String user,
    boolean dryRun,
    boolean allowed,
    String message,
    List<String> warnings,
    List<String> changes) {
  private static final String MARK = " - decision ";

  /** The name of the logger. */
  public static final String LOGGER = "admission";

  public static DecisionLine of(Admission admission, Request request, Decision decision) {
    var metadata = request.object().path("metadata");
    return new DecisionLine(
        admission.module(),
        admission.stage().word(),
        request.operation().name(),
        request.object().path("kind").asText(),
        request.namespace(),
        metadata.path("name").asText(metadata.path("generateName").asText("")),
        request.user(),
        request.isDryRun(),
        decision.verdict().isAllowed(),
        decision.verdict().message(),
        decision.verdict().warnings(),
        decision
            .patch()
            .valueStream()
            .map(it -> it.path("op").asText() + " " + it.path("path").asText())
            .toList());
  }

  /** Parses the decision in a line of a module's log, or returns empty if the line has none. */
  public static Optional<DecisionLine> in(String line) {
    int at = line.indexOf(LOGGER + MARK);
    try {
      return at < 0
          ? Optional.empty()
          : Optional.of(
              Trees.JSON.readValue(
                  line.substring(at + LOGGER.length() + MARK.length()), DecisionLine.class));
    } catch (JsonProcessingException cutOff) {
      return Optional.empty();
    }
  }

  /** Returns the message to log. */
  @Override
  public String toString() {
    return "decision " + Trees.JSON.valueToTree(this);
  }
}
