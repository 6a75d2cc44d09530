package dev.chandler.core;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The password that an object should have. It is written to the Ledger before it is sent to the
 * cloud.
 *
 * @param username set if a user name was supplied with the password
 * @param found whether the password was already in use, so that it need not be set in the cloud
 * @param request the last value of the rotate annotation that has been handled
 * @param since when the password was chosen, in seconds since the epoch
 * @param rolledAt when all workloads were seen to have this password, while an older one still
 *     works; 0 until then
 * @param alone whether older passwords should now stop working
 */
public record Password(
    String value,
    @Nullable String username,
    int version,
    boolean found,
    String request,
    long since,
    long rolledAt,
    boolean alone) {
  /** A placeholder for when a stack is only rendered or previewed. */
  public static final Password UNCHOSEN =
      new Password("NotYetChosen0000", null, 0, false, "", 0, 0, false);

  private static final String ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  private static final int LENGTH = 32;

  /**
   * Generates a password of about 190 bits from digits and letters of both cases. Every service
   * accepts it, and it needs no escaping in a URL or a shell.
   */
  public static String generate(RandomGenerator random) {
    var value =
        random
            .ints(LENGTH, 0, ALPHABET.length())
            .mapToObj(i -> ALPHABET.substring(i, i + 1))
            .collect(joining());
    return value.matches("(?=.*[A-Z])(?=.*[a-z])(?=.*\\d).*") ? value : generate(random);
  }

  public Password rolledAt(Instant time) {
    return new Password(
        value, username, version, found, request, since, time.getEpochSecond(), alone);
  }

  public Password retiringOlder() {
    return new Password(value, username, version, found, request, since, rolledAt, true);
  }

  /** A digest that identifies this password in a step's own records in the Ledger. */
  public String digest() {
    return Json.digest(value);
  }

  @Override
  public String toString() {
    return "Password " + version;
  }
}
