package dev.chandler.operator.secrets;

import com.google.common.base.Splitter;
import dev.chandler.api.Api;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tracks the copies of an object's Secret. Each copy is recorded on both of the object's own
 * Secrets before it is created, so it can still be found after its name has been removed from the
 * spec.
 */
final class Copies {
  static final String RECORD = Api.GROUP + "/copies";

  private Copies() {}

  /** Returns the copies that are recorded on these Secrets, but are no longer wanted. */
  static List<String> former(Stream<Secret> own, List<String> wanted) {
    return own.flatMap(
            it ->
                Splitter.on(',')
                    .splitToStream(it.getMetadata().getAnnotations().getOrDefault(RECORD, "")))
        .filter(it -> it.matches(Api.OBJECT_NAME) && !wanted.contains(it))
        .distinct()
        .toList();
  }

  static Secret recording(List<String> names, Secret own) {
    return AdoptedSecret.annotated(own, RECORD, String.join(",", names));
  }
}
