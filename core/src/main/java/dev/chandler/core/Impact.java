package dev.chandler.core;

import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What a change may do that a reviewer must not overlook, the gravest first. */
public enum Impact {
  LOSES_DATA,
  TAKES_ACCESS_AWAY,
  WIDENS_ACCESS,
  INTERRUPTS_SERVICE;

  /** For a change to access whose direction cannot be told. */
  public static final Set<Impact> EITHER_WAY = onAccess(true, true);

  /** The mark that a plan shows, such as "widens access". */
  public String mark() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  public static Set<Impact> onAccess(boolean widens, boolean takesAway) {
    var impacts = EnumSet.noneOf(Impact.class);
    if (widens) {
      impacts.add(WIDENS_ACCESS);
    }
    if (takesAway) {
      impacts.add(TAKES_ACCESS_AWAY);
    }
    return Sets.immutableEnumSet(impacts);
  }

  /** The impacts of a change to a list in which each item grants something. */
  public static Set<Impact> ofGrants(Collection<?> before, Collection<?> after) {
    return onAccess(!before.containsAll(after), !after.containsAll(before));
  }

  /** All of these, the gravest first. */
  public static Set<Impact> union(Stream<Set<Impact>> impacts) {
    return impacts.flatMap(Set::stream).collect(Sets.toImmutableEnumSet());
  }
}
