package dev.chandler.cli.apply;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.chandler.api.Status;
import dev.chandler.core.Reference;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import java.util.List;
import java.util.Optional;

/**
 * One end of a link, as the object at the other end shows it.
 *
 * @param home the namespace of the object that shows it
 * @param meanings what the user does with the used object, where the user's spec tells
 * @param retained whether {@code other} is a user that was deleted and has kept its link
 */
record Link(ObjectKey other, String home, List<String> meanings, boolean retained) {
  static Link to(ObjectKey other, String home) {
    return new Link(other, home, List.of(), false);
  }

  /** Reads an entry of {@code status.uses} or {@code status.usedBy}. Empty if it is malformed. */
  static Optional<Link> parse(String entry, String home) {
    var retained = entry.endsWith(Status.RETAINED);
    return Optional.of(
            retained ? entry.substring(0, entry.length() - Status.RETAINED.length()) : entry)
        .filter(it -> it.matches("\\w+ \\S+"))
        .map(it -> AllKinds.OFFLINE.key(Reference.parse(it), home))
        .map(it -> new Link(it, home, List.of(), retained));
  }

  /** {@code Kind name}, or {@code Kind namespace/name} for an object of another namespace. */
  @JsonValue
  String title() {
    return (other.namespace().equals(home) ? other.kind() + " " + other.name() : other.toString())
        + (retained ? Status.RETAINED : "");
  }

  String line() {
    return meanings.isEmpty()
        ? title()
        : title() + meanings.stream().collect(joining(" it, ", " (", " it)"));
  }
}
