package dev.chandler.addons.helm;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.chandler.addons.kubernetes.FieldPath;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.api.Api;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field's live value, which takes the place of the chart's.
 *
 * @param value null if the live object lacks the field
 */
record PinnedField(ObjectId id, FieldPath field, @Nullable JsonNode value) {
  /**
   * The annotation, on an object in Helm's record, that lists the fields whose values are not the
   * chart's. If such a field stops being ignored, a new revision is needed to learn the chart's
   * value.
   */
  private static final String ANNOTATION = Api.GROUP + "/pinned-fields";

  static Stream<FieldPath> fieldsMarkedIn(JsonNode object) {
    return Splitter.on(' ')
        .omitEmptyStrings()
        .splitToStream(object.at("/metadata/annotations").path(ANNOTATION).asText())
        .map(FieldPath::new);
  }

  /** Sets the field in an object, and returns whether the object changed. */
  boolean setIn(ObjectNode object) {
    return field.set(object, value == null || value.isNull() ? MissingNode.getInstance() : value);
  }

  /**
   * Sets the field in an object that goes into Helm's record, and lists the field in {@link
   * #ANNOTATION} if the object changed.
   */
  void recordIn(ObjectNode object) {
    var marked =
        Stream.concat(fieldsMarkedIn(object), Stream.of(field))
            .map(FieldPath::path)
            .distinct()
            .collect(joining(" "));
    if (setIn(object)) {
      object
          .withObjectProperty("metadata")
          .withObjectProperty("annotations")
          .put(ANNOTATION, marked);
    }
  }
}
