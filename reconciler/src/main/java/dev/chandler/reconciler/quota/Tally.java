package dev.chandler.reconciler.quota;

import com.google.common.collect.Maps;
import dev.chandler.manifests.quota.Totals;
import dev.chandler.manifests.quota.Usage;
import java.util.HashMap;
import java.util.Map;

/**
 * Each object's share of the totals of one kind, in one namespace and Account. An object writes its
 * share here before it makes or enlarges anything. Apart from those reservations, a tally only
 * repeats the Ledgers, and can be counted again from them.
 *
 * @param countedFor identifies the Account and the namespace as they were at the last count
 * @param countedAt the time of that count, in seconds since the epoch
 */
public record Tally(String countedFor, long countedAt, Map<String, Share> shares) {
  public static final Tally NONE = new Tally("", 0, Map.of());

  /** Says which tally is meant. */
  public record Id(String account, String namespace, String kind) {
    @Override
    public String toString() {
      return account + "/" + namespace + "/" + kind;
    }
  }

  /**
   * One object's part.
   *
   * @param reservedBy the UID of the object that last reserved more than it had, if any. So a new
   *     object of an old name always writes, which fails a release of that name that is under way.
   */
  public record Share(Usage usage, String reservedBy) {
    public static final Share NONE = new Share(Usage.NONE, "");
  }

  public Share shareOf(String name) {
    return shares.getOrDefault(name, Share.NONE);
  }

  /** This tally with another usage for one object. An empty usage removes its share. */
  public Tally with(String name, Usage usage) {
    return with(name, new Share(usage, shareOf(name).reservedBy()));
  }

  public Tally with(String name, Share share) {
    if (share.equals(shareOf(name))) {
      return this;
    }
    var all = new HashMap<>(shares);
    all.compute(name, (_, _) -> share.usage().equals(Usage.NONE) ? null : share);
    return new Tally(countedFor, countedAt, all);
  }

  public Totals totals() {
    return new Totals(Maps.transformValues(shares, Share::usage));
  }
}
