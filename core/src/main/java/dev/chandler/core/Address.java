package dev.chandler.core;

import com.google.common.base.Ascii;

/**
 * An object's lasting identity. It has no UID, so a rebuilt cluster finds everything again.
 *
 * @param cloudAccount empty for an object that lives in no cloud account
 * @param namespace empty for a kind that has none
 */
public record Address(
    String installation, String cloudAccount, String namespace, String kind, String name) {
  private static final int MAX_MARK_LENGTH = 256;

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

  /** 64 hexadecimal digits that no other address has. */
  public String digest() {
    return Json.digest(path());
  }
}
