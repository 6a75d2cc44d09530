package dev.chandler.aws;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.chandler.api.Api;
import dev.chandler.core.Password;
import java.util.Map;

/**
 * A tag on a cache or a database that says when its current password was chosen. AWS never returns
 * a password, so this tag is how Chandler sees that a restored Ledger has an older one.
 */
public final class PasswordTag {
  public static final String KEY = Api.GROUP + "/password-since";

  private PasswordTag() {}

  public static String of(Password password) {
    return Long.toString(password.since());
  }

  public static boolean supersedes(Map<String, String> tags, Password password) {
    return password.version() > 0
        && requireNonNullElse(Longs.tryParse(tags.getOrDefault(KEY, "")), 0L) > password.since();
  }
}
