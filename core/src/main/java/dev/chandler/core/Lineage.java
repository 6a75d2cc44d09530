package dev.chandler.core;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The addresses that a resource's object has had. They are among a Ledger's saved values, so that
 * blueprints see them as steps do.
 */
public record Lineage(Address current, Map<String, String> saved) {
  /** The earlier addresses, oldest first. */
  static final String FORMER = "formerAddresses";

  /** The earlier addresses that tags and marks may still name. */
  static final String IN_MARKS = "formerMarks";

  /** The earlier addresses in a Ledger, oldest first. */
  public static List<Address> formerIn(LedgerEntry entry) {
    return addresses(entry.saved(), FORMER);
  }

  /** The values to save for a resource that had these addresses, and whose Ledger was lost. */
  public static Map<String, String> recalled(List<Address> former) {
    return former.isEmpty() ? Map.of() : Map.of(FORMER, text(former.stream()));
  }

  public List<Address> former() {
    return addresses(saved, FORMER);
  }

  /** The address that generated names come from. */
  public Address first() {
    return former().stream().findFirst().orElse(current);
  }

  /** Whether Chandler generated a cloud name for this resource, so that no other object has it. */
  public boolean generated(String cloudName) {
    return current.isIn(cloudName) || former().stream().anyMatch(it -> it.isIn(cloudName));
  }

  /**
   * Whether an owner tag or a login's mark names this object. An earlier address counts only until
   * it has been replaced everywhere, since another object may then get that address.
   */
  public boolean isOwner(@Nullable String mark) {
    return Stream.concat(Stream.of(current), addresses(saved, IN_MARKS).stream())
        .anyMatch(it -> it.mark().equals(mark) || it.path().equals(mark));
  }

  /** The saved values that the resource has once it has moved on from its present address. */
  Map<String, String> afterLeaving() {
    var next = new HashMap<>(saved);
    for (var key : List.of(FORMER, IN_MARKS)) {
      next.put(key, text(Stream.concat(addresses(saved, key).stream(), Stream.of(current))));
    }
    return next;
  }

  private static String text(Stream<Address> addresses) {
    return addresses.map(Address::path).distinct().collect(joining(" "));
  }

  private static List<Address> addresses(Map<String, String> saved, String key) {
    var text = saved.get(key);
    return text == null
        ? List.of()
        : Splitter.on(' ').splitToStream(text).map(Address::parse).toList();
  }
}
