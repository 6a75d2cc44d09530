package dev.chandler.core;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The names in the {@link NameRegistry} that one stage holds. Each name is written to the Ledger
 * before it is claimed. So if the holder's Ledger does not list a claimed name, the claim has been
 * abandoned.
 */
public record NameClaims(StepContext context) {
  private static final String KEY = "held-names";

  /** Whether any stage of this Ledger lists the name. */
  public static boolean lists(LedgerEntry entry, String name) {
    return entry.storedAnywhere(KEY).stream()
        .anyMatch(it -> List.of(Json.read(it, String[].class)).contains(name));
  }

  /** Claims each name that a Ledger lists under its present address, after a move. */
  public static void renew(Ledger ledger, NameRegistry registry) {
    ledger.entry().storedAnywhere(KEY).stream()
        .flatMap(it -> Stream.of(Json.read(it, String[].class)))
        .forEach(
            name -> {
              var _ = registry.claim(name, ledger.address());
            });
  }

  /** The other object that holds the name, if any does. Writes nothing. */
  public Optional<Address> otherHolder(String name) {
    return registry().holder(name).filter(it -> !it.equals(context.ledger().address()));
  }

  /** Claims the name. If another object already holds it, returns that object instead. */
  public Optional<Address> claim(String name) {
    store(Sets.union(all(), Set.of(name)));
    var other =
        Optional.of(registry().claim(name, context.ledger().address()))
            .filter(it -> !it.equals(context.ledger().address()));
    other.ifPresent(_ -> store(Sets.difference(all(), Set.of(name))));
    return other;
  }

  public void release(Predicate<String> which) {
    var gone = Set.copyOf(Sets.filter(all(), which::test));
    gone.forEach(name -> registry().release(name, context.ledger().address()));
    store(Sets.difference(all(), gone));
  }

  private Set<String> all() {
    return context.stored(KEY).map(it -> Set.of(Json.read(it, String[].class))).orElse(Set.of());
  }

  private void store(Set<String> names) {
    context.store(KEY, names.isEmpty() ? null : Json.write(new TreeSet<>(names)));
  }

  private NameRegistry registry() {
    return context.names();
  }
}
