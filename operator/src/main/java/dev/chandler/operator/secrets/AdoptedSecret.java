package dev.chandler.operator.secrets;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * One object's keys in a Secret that Chandler did not create. Chandler removes only keys that it
 * added. Keys that were there before adoption stay, because the Secret's apps have always read
 * them.
 */
record AdoptedSecret(ObjectKey object, Secret existing) {
  /**
   * The annotation that lists the keys Chandler added. Earlier releases did not write it, so the
   * keys that they added count as having been there before adoption.
   */
  private static final String ADDED_KEYS = Api.GROUP + "/added-keys";

  /** Returns the Secret with these values, adopted by this object alone. */
  Secret whole(Map<String, String> data) {
    if (isTaken(Secrets.MADE_FOR)
        || isTaken(Secrets.ADOPTED_KEYS)
        || (isTaken(Secrets.ADOPTED_BY) && !hasWhole())) {
      throw notOurs();
    }
    return annotated(giving(data), Secrets.ADOPTED_BY, mark());
  }

  /**
   * Returns the Secret with these values alongside other objects' keys. Two objects may write the
   * same key if they agree on its value.
   */
  Secret part(Map<String, String> data) {
    var owners = owners();
    var contested =
        Maps.filterEntries(
            data,
            it ->
                !owners.getOrDefault(it.getKey(), mark()).equals(mark())
                    && !it.getValue()
                        .equals(existing.getData().getOrDefault(it.getKey(), it.getValue())));
    if (isTaken(Secrets.MADE_FOR) || isTaken(Secrets.ADOPTED_BY) || !contested.isEmpty()) {
      throw conflict("has keys of another object's " + contested.keySet());
    }
    owners.values().removeIf(mark()::equals);
    data.keySet().forEach(key -> owners.putIfAbsent(key, mark()));
    return annotated(
        giving(data), Secrets.ADOPTED_KEYS, Joiner.on(',').withKeyValueSeparator('=').join(owners));
  }

  /** Returns the Secret as it should be once this object has stopped writing to it. */
  Secret ended() {
    if (hasWhole()) {
      return LastChange.unnoted(annotated(giving(Map.of()), Secrets.ADOPTED_BY, ""));
    }
    if (!owners().containsValue(mark())) {
      return existing;
    }
    var rest = part(Map.of());
    return Secrets.isPublished(rest) ? rest : LastChange.unnoted(rest);
  }

  /** Returns the Secret with another object in this one's place. */
  Secret passedTo(ObjectKey successor) {
    if (hasWhole()) {
      return annotated(existing, Secrets.ADOPTED_BY, Secrets.mark(successor));
    }
    if (!owners().containsValue(mark())) {
      return existing;
    }
    var owners =
        Maps.transformValues(owners(), it -> it.equals(mark()) ? Secrets.mark(successor) : it);
    return annotated(
        existing, Secrets.ADOPTED_KEYS, Joiner.on(',').withKeyValueSeparator('=').join(owners));
  }

  boolean hasWhole() {
    return mark().equals(annotation(Secrets.ADOPTED_BY));
  }

  Failure notOurs() {
    return conflict("exists, and Chandler did not make it for " + mark());
  }

  private Secret giving(Map<String, String> data) {
    var owners = owners();
    var added =
        new TreeSet<>(Splitter.on(',').omitEmptyStrings().splitToList(annotation(ADDED_KEYS)));
    var dropped =
        added.stream()
            .filter(
                key -> !data.containsKey(key) && owners.getOrDefault(key, mark()).equals(mark()))
            .toList();
    dropped.forEach(added::remove);
    added.addAll(Sets.difference(data.keySet(), existing.getData().keySet()));
    var next = new TreeMap<>(Secrets.withoutRenewed(existing).getData());
    dropped.forEach(next::remove);
    next.putAll(data);
    return annotated(
        Secrets.withoutRenewed(existing).edit().withData(next).build(),
        ADDED_KEYS,
        String.join(",", added));
  }

  private Map<String, String> owners() {
    return Splitter.on(',')
        .splitToStream(annotation(Secrets.ADOPTED_KEYS))
        .map(Splitter.on('=')::splitToList)
        .filter(it -> it.size() == 2)
        .collect(toMap(List::getFirst, List::getLast, (first, _) -> first, TreeMap::new));
  }

  private Failure conflict(String what) {
    return Failure.permanent(
        Reason.SecretConflict,
        "Secret " + existing.getMetadata().getName() + " " + what,
        "It has not been touched. " + remedy());
  }

  private String remedy() {
    if (isTaken(Secrets.ADOPTED_KEYS)) {
      return "Several objects share it, and its annotation "
          + Secrets.ADOPTED_KEYS
          + " says whose each key is. Set spec.secret.keys to others.";
    }
    if (isTaken(Secrets.MADE_FOR)) {
      return "It belongs to " + annotation(Secrets.MADE_FOR) + ", so choose another name.";
    }
    return isTaken(Secrets.ADOPTED_BY)
        ? annotation(Secrets.ADOPTED_BY)
            + " has adopted it; if that has gone, remove the annotation "
            + Secrets.ADOPTED_BY
            + "."
        : "Remove it, or set spec.secret.adopt to add to it.";
  }

  private boolean isTaken(String mark) {
    return existing.getMetadata().getAnnotations().containsKey(mark);
  }

  private String mark() {
    return Secrets.mark(object);
  }

  private String annotation(String name) {
    return existing.getMetadata().getAnnotations().getOrDefault(name, "");
  }

  /** An empty value removes the annotation. */
  static Secret annotated(Secret secret, String name, String value) {
    var metadata = secret.edit().editMetadata();
    return (value.isEmpty()
            ? metadata.removeFromAnnotations(name)
            : metadata.addToAnnotations(name, value))
        .endMetadata()
        .build();
  }
}
