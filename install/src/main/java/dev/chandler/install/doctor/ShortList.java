package dev.chandler.install.doctor;

import static java.util.stream.Collectors.joining;

import java.util.Collection;

/** Abbreviates a long list to its first few items and a count of the rest. */
final class ShortList {
  private static final int SHOWN = 5;

  private ShortList() {}

  static String of(Collection<String> all) {
    return all.stream().limit(SHOWN).collect(joining(", "))
        + (all.size() > SHOWN ? " and " + (all.size() - SHOWN) + " more" : "");
  }
}
