package dev.chandler.importers.qontract;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.chandler.core.ShellText;
import dev.chandler.importers.estate.YamlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The commands that remove the moved resources from the old pipeline's state, so that the pipeline
 * does not delete them.
 */
record StateRemoval(Migration migration) {
  /**
   * Returns the lines of a shell script. Each AWS account has its own state, so each command names
   * the account's folder.
   */
  List<String> lines() {
    var lines = new ArrayList<String>();
    var accounts =
        migration.going().stream()
            .collect(groupingBy(it -> it.entry().account().name(), TreeMap::new, toList()));
    accounts.forEach(
        (name, moves) -> {
          var state = moves.getFirst().entry().account().state();
          lines.add("");
          lines.add(
              YamlText.comment(
                  "AWS account " + name + (state.isEmpty() ? "" : ", whose state is " + state)));
          var kept = stillDeclared(name);
          var removed = new HashSet<String>();
          moves.forEach(move -> lines.addAll(of(move, kept, removed)));
        });
    return lines;
  }

  /**
   * Returns the addresses that remaining entries still declare. If they were removed, the old
   * pipeline would try to create them again, and fail.
   */
  private Map<String, Entry> stillDeclared(String account) {
    var kept = new HashMap<String, Entry>();
    migration.moves().stream()
        .filter(it -> !it.goes() && it.entry().account().name().equals(account))
        .forEach(move -> move.addresses().forEach(it -> kept.putIfAbsent(it, move.entry())));
    return kept;
  }

  private static List<String> of(Move move, Map<String, Entry> kept, Set<String> removed) {
    var entry = move.entry();
    var lines =
        new ArrayList<>(
            List.of(YamlText.comment(entry + ": remove it from " + entry.own().place())));
    var words = new ArrayList<String>();
    for (var address : move.addresses()) {
      var user = kept.get(address);
      if (user != null) {
        lines.add(
            YamlText.comment(
                address
                    + " stays in the state, since "
                    + user
                    + " ("
                    + user.own().place()
                    + ") also declares it. Remove it from the state when that entry goes."));
      } else if (removed.add(address)) {
        words.add(ShellText.quoted(address));
      }
    }
    if (!words.isEmpty()) {
      lines.add(
          "terraform -chdir="
              + ShellText.quoted(entry.account().name())
              + " state rm "
              + String.join(" ", words));
    }
    return lines;
  }
}
