package dev.chandler.reconciler;

import dev.chandler.api.Status;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Password;
import dev.chandler.core.Reason;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The passwords that a resource may have, for an object with {@code spec.drift: Report}. Such an
 * object sets no password, so it has to find out which one is in force.
 *
 * @param request the value of the rotate annotation
 */
record FoundPasswords(
    PasswordSources sources, LedgerEntry entry, Status status, String request, Instant now) {
  /**
   * The candidates, the likeliest first. There are several if a rotation was under way, or if the
   * supplied password has changed. There are none if the password is not known.
   */
  List<Password> candidates() {
    var own = entry.password();
    if (sources.rules().publishedAs() == null) {
      // No Secret has this password, so it only completes the plan.
      var any = new PasswordSources.Given(Password.generate(new SecureRandom()), null);
      return List.of(own != null ? own : next(any, false));
    }
    var isUsable = own != null && !Rotation.isBehind(entry, status);
    var published = sources.inUse().map(it -> new PasswordSources.Given(it, null));
    var supplied = sources.supplied();
    var all = new ArrayList<Password>();
    if (own != null && isUsable && entry.served()) {
      all.add(own);
    }
    (entry.served() ? Stream.of(published, supplied) : Stream.of(supplied, published))
        .flatMap(Optional::stream)
        .forEach(
            given -> {
              if (all.stream().noneMatch(given::isSameAs)) {
                var isKept = own != null && isUsable && own.found() && given.isSameAs(own);
                all.add(own != null && isKept ? own : next(given, true));
              }
            });
    return all;
  }

  /** Identifies the password that the spec supplies, if any. */
  List<String> givenDigests() {
    return sources.supplied().map(it -> Json.digest(it.password())).stream().toList();
  }

  /** Whether the spec supplies another password than this one. */
  boolean differsFromSupplied(Password inForce) {
    return sources.supplied().filter(it -> !it.isSameAs(inForce)).isPresent();
  }

  Failure unknown() {
    return Failure.permanent(
        Reason.Unusable,
        "A password cannot be read back, and no Secret has this one",
        "Put it under the key password in a Secret, and name that in spec.passwordSecret.");
  }

  private Password next(PasswordSources.Given given, boolean found) {
    var own = entry.password();
    int version =
        Math.max(
            own == null ? 0 : own.version(),
            status.password() == null ? 0 : status.password().version());
    // A rotation that is given up here is still asked for, and so runs under Repair.
    var handled = own == null ? request : isUnpublished(own) ? "" : own.request();
    return new Password(
        given.password(),
        given.username(),
        version + 1,
        found,
        handled,
        now.getEpochSecond(),
        0,
        false);
  }

  private boolean isUnpublished(Password own) {
    var binding = entry.proven() == null ? null : entry.proven().binding();
    return entry.served() && binding != null && !binding.files().containsValue(own.value());
  }
}
