package dev.chandler.operator.secrets;

import com.google.common.base.Splitter;
import dev.chandler.api.Api;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.stream.Stream;

/**
 * The copies that an object's Secret has been given. They are recorded on both of its own Secrets
 * before they are made, so one is found once its name has left the spec.
 */
final class Copies {
  static final String RECORD = Api.GROUP + "/copies";

  private Copies() {}

  /** The names in these Secrets' records, but for those that are still wanted. */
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
