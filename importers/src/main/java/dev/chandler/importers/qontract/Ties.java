package dev.chandler.importers.qontract;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.chandler.importers.estate.Remark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the entries that must stay because of another entry. */
final class Ties {
  private final List<Move> moves;
  private final ListMultimap<List<String>, Move> byAddress = ArrayListMultimap.create();

  Ties(List<Move> moves) {
    this.moves = moves;
    moves.forEach(move -> move.addresses().forEach(it -> byAddress.put(key(move, it), move)));
  }

  private static List<String> key(Move move, String address) {
    return List.of(move.entry().account().name(), address);
  }

  /** Reports an error if two entries have the same Secret, or two objects the same resource. */
  void refuseTwins() {
    var claims = new HashMap<List<String>, Entry>();
    for (var move : moves) {
      var entry = move.entry();
      if (!entry.active() || entry.identifier().isEmpty()) {
        continue;
      }
      var secret = entry.secretName();
      claim(claims, List.of("Secret", entry.namespace().key(), secret), entry, "Secret " + secret);
      for (var object : move.objects()) {
        var resource = object.main().instance();
        var what = "the cloud name " + resource.name();
        if (object.adopts()
            && !resource.name().isEmpty()
            && claim(claims, key(move, resource.arn()), entry, what)) {
          claim(claims, key(move, resource.address()), entry, "the address " + resource.address());
        }
      }
    }
  }

  /** Returns whether the claim is the first. */
  private static boolean claim(
      Map<List<String>, Entry> claims, List<String> key, Entry entry, String what) {
    var first = claims.putIfAbsent(key, entry);
    if (first != null) {
      first
          .own()
          .get("identifier")
          .fail(what + " is also that of " + entry + " at " + entry.own().place());
      entry
          .own()
          .get("identifier")
          .fail(what + " is also that of " + first + " at " + first.own().place());
    }
    return first == null;
  }

  /**
   * Holds back the entries that are tied to one that stays, each of which may hold back another.
   */
  void holdBack() {
    for (long before = -1; before != going(); ) {
      before = going();
      moves.forEach(this::holdBackAround);
    }
  }

  private long going() {
    return moves.stream().filter(Move::goes).count();
  }

  private void holdBackAround(Move move) {
    for (var link : move.needs()) {
      for (var other : byAddress.get(key(move, link.address()))) {
        if (move.goes() && !other.goes()) {
          link.field()
              .remark(Remark.Kind.STAYS, "needs " + other.entry() + ", which does not move");
        }
      }
    }
    for (var link : move.pins()) {
      for (var other : byAddress.get(key(move, link.address()))) {
        if (!move.goes() && other.goes()) {
          other
              .entry()
              .own()
              .get("identifier")
              .remark(
                  Remark.Kind.STAYS,
                  "the old pipeline needs it for %s (%s), which does not move"
                      .formatted(move.entry(), link.field().place()));
        }
      }
    }
  }
}
