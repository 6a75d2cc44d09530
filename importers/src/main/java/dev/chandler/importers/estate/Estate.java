package dev.chandler.importers.estate;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The resources that an importer has read, indexed so that no search has to scan them. */
public final class Estate {

  private final List<Instance> instances;
  private final ImmutableListMultimap<String, Instance> byType;
  private final Map<List<String>, ImmutableListMultimap<String, Instance>> byAttribute =
      new HashMap<>();

  public Estate(List<Instance> instances) {
    this.instances = List.copyOf(instances);
    this.byType = Multimaps.index(instances, Instance::type);
  }

  public List<Instance> instances() {
    return instances;
  }

  public List<Instance> ofType(String type) {
    return byType.get(type);
  }

  /** The resources of a type whose attribute has this text. Empty text matches nothing. */
  public List<Instance> where(String type, String attribute, String text) {
    return text.isEmpty()
        ? List.of()
        : byAttribute
            .computeIfAbsent(
                List.of(type, attribute),
                _ -> Multimaps.index(ofType(type), it -> it.text(attribute)))
            .get(text);
  }
}
