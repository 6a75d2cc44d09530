package dev.chandler.importers.estate;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.chandler.api.Api;
import java.util.HashSet;
import java.util.Set;

/**
 * Chooses the names of one namespace's objects. The names are valid and distinct, and their Secrets
 * do not clash with a Secret that is in use.
 */
public final class ObjectNames {

  private static final int MAX_LENGTH = 180;

  private final Set<String> secrets = new HashSet<>();

  public void reserve(String secret) {
    secrets.add(secret);
  }

  /**
   * Takes the wanted name if it is free.
   *
   * @param suffix what is added to a name that is taken, followed by a number if that is taken too
   */
  public String take(String kind, String wanted, String suffix) {
    var base = valid(wanted);
    var name = base;
    for (int i = 1; isTaken(kind, name); i++) {
      name = base + "-" + valid(suffix) + (i == 1 ? "" : "-" + i);
    }
    reserve(Api.filesSecret(kind, name));
    reserve(Api.variablesSecret(kind, name));
    return name;
  }

  private boolean isTaken(String kind, String name) {
    return secrets.contains(Api.filesSecret(kind, name))
        || secrets.contains(Api.variablesSecret(kind, name));
  }

  public static String valid(String text) {
    var name =
        CharMatcher.is('-')
            .trimFrom(
                Ascii.truncate(
                    Ascii.toLowerCase(text).replaceAll("[^a-z0-9]+", "-"), MAX_LENGTH, ""));
    return name.isEmpty() ? "unnamed" : name;
  }
}
