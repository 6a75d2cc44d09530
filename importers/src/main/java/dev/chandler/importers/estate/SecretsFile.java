package dev.chandler.importers.estate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** The Secrets that hold what an import has read and may not print, such as passwords. */
public record SecretsFile(List<Draft> objects) {

  /** The Secrets as YAML. Empty if there is none. */
  public Optional<String> text() {
    var text =
        objects.stream()
            .filter(it -> !it.secret().isEmpty())
            .map(it -> "---\n" + YamlText.of(secretOf(it)) + "\n")
            .collect(joining());
    return Optional.of(text).filter(it -> !it.isEmpty());
  }

  private static ObjectNode secretOf(Draft draft) {
    var secret =
        JsonNodeFactory.instance.objectNode().put("apiVersion", "v1").put("kind", "Secret");
    secret
        .putObject("metadata")
        .put("name", draft.secretName())
        .put("namespace", draft.namespace());
    var data = secret.putObject("data");
    draft
        .secret()
        .forEach(
            (key, value) ->
                data.put(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
    return secret;
  }
}
