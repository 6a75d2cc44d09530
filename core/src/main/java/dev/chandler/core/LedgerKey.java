package dev.chandler.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Seals Ledgers with AES-256-GCM.
 *
 * <p>Format 1 is a format byte, a 12-byte nonce, and the encrypted gzip of the JSON. The format and
 * the address are authenticated, so one object's Ledger cannot be passed off as another's.
 */
public final class LedgerKey {
  private static final byte FORMAT = 1;
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final SecureRandom RANDOM = new SecureRandom();

  /**
   * An installation's keys, each in Base64.
   *
   * @param earlier the keys that the current key has replaced, with the oldest last
   */
  public record Ring(String current, List<String> earlier) {
    public Ring {
      for (var key : Lists.asList(current, earlier.toArray(String[]::new))) {
        int length = Base64.getDecoder().decode(key).length;
        Preconditions.checkArgument(
            length == KEY_BYTES, "A Ledger key has %s bytes, not %s", KEY_BYTES, length);
      }
    }

    @Override
    public String toString() {
      return "Ring";
    }
  }

  private final Supplier<Ring> source;
  private volatile Ring ring;

  public LedgerKey(String base64) {
    this(() -> new Ring(base64, List.of()));
  }

  /** Reads the keys from the source now, and again whenever they may have changed. */
  public LedgerKey(Supplier<Ring> source) {
    this.source = source;
    this.ring = source.get();
  }

  void refresh() {
    ring = source.get();
  }

  /** A new key, in Base64. */
  public static String generate() {
    return Base64.getEncoder().encodeToString(random(KEY_BYTES));
  }

  /**
   * A signature of the text that only a holder of the key can make. It is derived from the oldest
   * key, so a key change does not roll any workload.
   */
  public String sign(String text) {
    var first = Iterables.getLast(ring.earlier(), ring.current());
    var signingKey =
        Hashing.hmacSha256(Base64.getDecoder().decode(first)).hashString("sign", UTF_8).asBytes();
    return Hashing.hmacSha256(signingKey).hashString(text, UTF_8).toString();
  }

  String seal(Address address, String json) {
    try {
      var zipped = new ByteArrayOutputStream();
      try (var out = new GZIPOutputStream(zipped)) {
        out.write(json.getBytes(UTF_8));
      }
      var nonce = random(NONCE_BYTES);
      var encrypted =
          cipher(Cipher.ENCRYPT_MODE, ring.current(), nonce, address).doFinal(zipped.toByteArray());
      var sealed =
          ByteBuffer.allocate(1 + NONCE_BYTES + encrypted.length)
              .put(FORMAT)
              .put(nonce)
              .put(encrypted);
      return Base64.getEncoder().encodeToString(sealed.array());
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  String open(Address address, String base64) {
    return open(address, base64, ring.current())
        .or(
            () -> {
              refresh();
              return Stream.concat(Stream.of(ring.current()), ring.earlier().stream())
                  .flatMap(key -> open(address, base64, key).stream())
                  .findFirst();
            })
        .orElseThrow(LedgerKey::damaged);
  }

  boolean isSealedWithCurrent(Address address, String base64) {
    return open(address, base64, ring.current()).isPresent();
  }

  private static Optional<String> open(Address address, String base64, String key) {
    var sealed = Base64.getDecoder().decode(base64);
    int start = 1 + NONCE_BYTES;
    if (sealed.length <= start) {
      throw damaged();
    }
    if (sealed[0] != FORMAT) {
      throw Failure.permanent(
          Reason.LedgerUnreadable,
          "The Ledger has format " + sealed[0] + ", and this release reads format " + FORMAT,
          "Run the release of Chandler that wrote it, or a later one.");
    }
    try {
      var cipher = cipher(Cipher.DECRYPT_MODE, key, Arrays.copyOfRange(sealed, 1, start), address);
      var zipped = cipher.doFinal(sealed, start, sealed.length - start);
      try (var in = new GZIPInputStream(new ByteArrayInputStream(zipped))) {
        return Optional.of(new String(in.readAllBytes(), UTF_8));
      }
    } catch (IOException | GeneralSecurityException e) {
      return Optional.empty();
    }
  }

  private static Failure damaged() {
    return Failure.permanent(
        Reason.LedgerUnreadable,
        "The Ledger is damaged, or was sealed with another key",
        "Restore the Ledger and its key from a backup.");
  }

  private static Cipher cipher(int mode, String key, byte[] nonce, Address address)
      throws GeneralSecurityException {
    var cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(Base64.getDecoder().decode(key), "AES"),
        new GCMParameterSpec(TAG_BITS, nonce));
    cipher.updateAAD((FORMAT + "/" + address.path()).getBytes(UTF_8));
    return cipher;
  }

  private static byte[] random(int length) {
    var bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
