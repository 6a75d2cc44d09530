package dev.chandler.cli.apply;

import com.google.common.collect.Multimaps;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Draws rows as a Mermaid flowchart. An arrow goes from a user to what it uses. The same objects
 * always give the same text, and a new object changes no other's lines.
 */
final class Mermaid {
  private static final Comparator<ObjectKey> ORDER =
      Comparator.comparing(ObjectKey::namespace)
          .thenComparing(ObjectKey::kind)
          .thenComparing(ObjectKey::name);
  private static final Pattern UNSAFE = Pattern.compile("[^A-Za-z0-9 ,./-]");

  private record Edge(ObjectKey user, ObjectKey used) {}

  private final Map<ObjectKey, Row.State> states = new HashMap<>();
  private final SortedSet<ObjectKey> nodes = new TreeSet<>(ORDER);
  private final SortedMap<Edge, Link> edges =
      new TreeMap<>(Comparator.comparing(Edge::user, ORDER).thenComparing(Edge::used, ORDER));

  private Mermaid(List<Row> rows) {
    for (var row : rows) {
      states.put(row.key(), row.state());
      nodes.add(row.key());
      row.links().uses().forEach(it -> edges.put(new Edge(row.key(), it.other()), it));
      row.links().usedBy().forEach(it -> edges.putIfAbsent(new Edge(it.other(), row.key()), it));
    }
    edges.keySet().removeIf(it -> Links.isSetting(it.user()) || Links.isSetting(it.used()));
    edges.keySet().forEach(it -> nodes.addAll(List.of(it.user(), it.used())));
    nodes.removeIf(Links::isSetting);
  }

  static String of(List<Row> rows) {
    return new Mermaid(rows).text();
  }

  private String text() {
    var lines = new ArrayList<>(List.of("flowchart LR"));
    Multimaps.index(nodes, ObjectKey::namespace)
        .asMap()
        .forEach(
            (namespace, group) -> {
              if (namespace.isEmpty()) {
                group.forEach(it -> lines.add("  " + node(it)));
                return;
              }
              lines.add(
                  "  subgraph %s[\"%s\"]"
                      .formatted(id(new ObjectKey("Namespace", "", namespace)), escape(namespace)));
              group.forEach(it -> lines.add("    " + node(it)));
              lines.add("  end");
            });
    edges.forEach((edge, link) -> lines.add("  " + arrow(edge, link)));
    lines.add("  classDef unready stroke:#d97706,stroke-width:3px");
    lines.add("  classDef stalled stroke:#dc2626,stroke-width:3px");
    lines.add("  classDef unlisted stroke-dasharray:4 4");
    return String.join("\n", lines);
  }

  private String node(ObjectKey key) {
    var start = id(key) + "[\"" + escape(key.kind() + " " + key.name());
    var state = states.get(key);
    if (state == null) {
      return start + "\"]:::unlisted";
    }
    return switch (state) {
      case Ready -> start + "\"]";
      case Stalled -> start + "<br>" + state + "\"]:::stalled";
      case Working, Waiting, Paused -> start + "<br>" + state + "\"]:::unready";
    };
  }

  private static String arrow(Edge edge, Link link) {
    var label = link.meanings().isEmpty() ? "uses" : String.join(", ", link.meanings());
    return id(edge.user())
        + (link.retained() ? " -.->|\"retained\"| " : " -->|\"" + escape(label) + "\"| ")
        + id(edge.used());
  }

  /** A name cannot be an id, since it may be a keyword such as {@code end}, or hold an arrow. */
  private static String id(ObjectKey key) {
    return "n" + Json.digest(key.toString()).substring(0, 10);
  }

  private static String escape(String text) {
    return UNSAFE.matcher(text).replaceAll(it -> "#" + it.group().codePointAt(0) + ";");
  }
}
