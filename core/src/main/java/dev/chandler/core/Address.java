package dev.chandler.core;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;

/**
 * An object's lasting identity. An address contains no UID, so a rebuilt cluster finds its Ledgers
 * and resources again.
 *
 * @param cloudAccount empty for an object that lives in no cloud account
 * @param namespace empty for a cluster-scoped kind
 */
public record Address(
    String installation, String cloudAccount, String namespace, String kind, String name) {
  private static final int MAX_MARK_LENGTH = 256;

  public static boolean isPath(String text) {
    return CharMatcher.is('/').countIn(text) == 4;
  }

  public static Address parse(String path) {
    var parts = Splitter.on('/').splitToList(path);
    return new Address(parts.get(0), parts.get(1), parts.get(2), parts.get(3), parts.get(4));
  }

  /**
   * The address as text. Never change this format: it is hashed into cloud names and Ledger keys.
   */
  public String path() {
    return String.join("/", installation, cloudAccount, namespace, kind, name);
  }

  /**
   * The value of the ownership tag. This is the path or, if the path is too long, its start
   * followed by a digest.
   */
  public String mark() {
    var path = path();
    return path.length() <= MAX_MARK_LENGTH
        ? path
        : Ascii.truncate(path, MAX_MARK_LENGTH, "@" + digest());
  }

  /** The object's name as messages show it, such as {@code Bucket shop/uploads}. */
  public String describe() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }

  /** The suffix of every cloud name that is derived from this address. */
  public String shortDigest() {
    return digest().substring(0, 12);
  }

  /** Whether a cloud name was derived from this address, and so cannot belong to another object. */
  public boolean isIn(String cloudName) {
    return cloudName.contains("-" + shortDigest());
  }

  /** The SHA-256 digest of the path, as 64 hexadecimal digits. */
  public String digest() {
    return Json.digest(path());
  }
}
