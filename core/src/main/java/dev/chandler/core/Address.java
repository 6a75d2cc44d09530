package dev.chandler.core;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;

/**
 * An object's lasting identity. It has no UID, so a rebuilt cluster finds everything again.
 *
 * @param cloudAccount empty for an object that lives in no cloud account
 * @param namespace empty for a kind that has none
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

  /** Hashed into cloud names and Ledger keys: never change it. */
  public String path() {
    return String.join("/", installation, cloudAccount, namespace, kind, name);
  }

  /** The value of an ownership tag: the path, or if that is too long, its start and a digest. */
  public String mark() {
    var path = path();
    return path.length() <= MAX_MARK_LENGTH
        ? path
        : Ascii.truncate(path, MAX_MARK_LENGTH, "@" + digest());
  }

  /** As messages name the object, such as {@code Bucket shop/uploads}. */
  public String describe() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }

  /** The end of every cloud name that is derived from it. */
  public String shortDigest() {
    return digest().substring(0, 12);
  }

  /** Whether a cloud name is derived from it, and so can be no other object's. */
  public boolean isIn(String cloudName) {
    return cloudName.contains("-" + shortDigest());
  }

  /** 64 hexadecimal digits that no other address has. */
  public String digest() {
    return Json.digest(path());
  }
}
