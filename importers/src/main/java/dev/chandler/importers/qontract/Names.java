package dev.chandler.importers.qontract;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.chandler.api.Api;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses the names of one namespace's objects. The names are valid and distinct, and their Secrets
 * do not clash with a Secret that is in use.
 */
final class Names {
  private static final int MAX_LENGTH = 180;

  private final Set<String> secrets = new HashSet<>();
  private final Map<List<String>, String> chosen = new HashMap<>();

  void reserve(String secret) {
    secrets.add(secret);
  }

  /**
   * Returns an object's name. The same arguments always give the same name, so an object can be
   * referred to before it is built.
   */
  String of(String kind, Entry entry, String wanted) {
    return chosen.computeIfAbsent(
        List.of(kind, entry.account().name(), entry.toString(), wanted),
        _ -> free(kind, valid(wanted), entry.provider()));
  }

  private String free(String kind, String base, String provider) {
    var name = base;
    for (int i = 1;
        secrets.contains(Api.filesSecret(kind, name))
            || secrets.contains(Api.variablesSecret(kind, name));
        i++) {
      name = base + "-" + provider + (i == 1 ? "" : "-" + i);
    }
    reserve(Api.filesSecret(kind, name));
    reserve(Api.variablesSecret(kind, name));
    return name;
  }

  static String valid(String text) {
    var name =
        CharMatcher.is('-')
            .trimFrom(
                Ascii.truncate(
                    Ascii.toLowerCase(text).replaceAll("[^a-z0-9]+", "-"), MAX_LENGTH, ""));
    return name.isEmpty() ? "unnamed" : name;
  }
}
