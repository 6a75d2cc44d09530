package dev.chandler.manifests.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Problem;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A field of the original or of a patch. Its value is missing if that has no such field. */
record Written(Document document, String field, JsonNode value) {
  Written child(String key) {
    return new Written(document, Problem.child(field, key), value.path(key));
  }

  InputError error(String message) {
    return document.error(field, message);
  }

  /** The item that a built one came from. A patch may have moved it. */
  Written item(int index, JsonNode built) {
    if (value.isObject()) {
      return child(built.equals(value.get("-")) ? "-" : Integer.toString(index));
    }
    int own =
        indexOf(built::equals)
            .or(() -> indexOf(it -> it.has("name") && it.get("name").equals(built.get("name"))))
            .orElse(index);
    return new Written(document, Problem.item(field, own), value.path(own));
  }

  private Optional<Integer> indexOf(Predicate<JsonNode> test) {
    return IntStream.range(0, value.size())
        .filter(i -> test.test(value.path(i)))
        .boxed()
        .findFirst();
  }
}
