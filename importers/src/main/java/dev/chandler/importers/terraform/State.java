package dev.chandler.importers.terraform;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.CommandFailure;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The managed resources in one state. Data sources are left out, since they own nothing.
 *
 * @param instances those that may move
 * @param unsettled those that the old tool is about to replace or destroy, and which must stay
 * @param stored the whole of a state file; for the output of {@code show -json}, its root module
 */
public record State(
    String name, List<Instance> instances, List<Unsettled> unsettled, JsonNode stored) {

  /** A resource that cannot move until the old tool has finished with it. */
  public record Unsettled(Instance instance, String why) {

    public Remark remark() {
      return new Remark(Remark.Kind.STAYS, instance.place(), why);
    }
  }

  /** One entry of either format, which may be the current or a deposed object of its address. */
  private record Entry(Instance instance, boolean isTainted, boolean isDeposed) {}

  static State stored(String name, JsonNode root) {
    var entries = new ArrayList<Entry>();
    for (var resource : root.path("resources")) {
      if (isManaged(resource)) {
        for (var each : resource.path("instances")) {
          var instance =
              new Instance(
                  name,
                  resource.path("module").asText(""),
                  resource.path("type").asText(),
                  resource.path("name").asText(),
                  key(each.path("index_key")),
                  each.path("provider").asText(resource.path("provider").asText()),
                  texts(each.path("dependencies")),
                  each.path("attributes"));
          entries.add(
              new Entry(
                  instance, each.path("status").asText().equals("tainted"), each.has("deposed")));
        }
      }
    }
    return of(name, entries, root);
  }

  static State shown(String name, JsonNode rootModule) {
    return of(name, entriesIn(name, rootModule).toList(), rootModule);
  }

  private static Stream<Entry> entriesIn(String name, JsonNode module) {
    var own =
        module
            .path("resources")
            .valueStream()
            .filter(State::isManaged)
            .map(
                it ->
                    new Entry(
                        new Instance(
                            name,
                            module.path("address").asText(""),
                            it.path("type").asText(),
                            it.path("name").asText(),
                            key(it.path("index")),
                            it.path("provider_name").asText(),
                            texts(it.path("depends_on")),
                            it.path("values")),
                        it.path("tainted").asBoolean(),
                        it.has("deposed_key")));
    return Stream.concat(
        own, module.path("child_modules").valueStream().flatMap(it -> entriesIn(name, it)));
  }

  private static State of(String name, List<Entry> entries, JsonNode stored) {
    var replacing =
        entries.stream().filter(Entry::isDeposed).map(it -> it.instance().address()).toList();
    var instances = new ArrayList<Instance>();
    var unsettled = new ArrayList<Unsettled>();
    for (var entry : entries) {
      var instance = entry.instance();
      if (instance.type().isEmpty() || instance.name().isEmpty()) {
        throw new CommandFailure(name + " is damaged: it has a resource with no type or no name");
      }
      if (entry.isDeposed() || replacing.contains(instance.address())) {
        unsettled.add(
            new Unsettled(instance, "is being replaced. Apply the old configuration first"));
      } else if (entry.isTainted()) {
        unsettled.add(
            new Unsettled(instance, "is tainted. Apply the old configuration, or untaint it"));
      } else if (!instance.attributes().isObject()) {
        unsettled.add(
            new Unsettled(instance, "is in the format of Terraform 0.11. Refresh the state first"));
      } else {
        instances.add(instance);
      }
    }
    return new State(name, instances, unsettled, stored);
  }

  private static boolean isManaged(JsonNode resource) {
    return resource.path("mode").asText("managed").equals("managed");
  }

  /**
   * An instance's key as an address spells it, where text that looks like a template is escaped.
   */
  private static String key(JsonNode key) {
    return key.isValueNode() && !key.isNull()
        ? "[" + key.toString().replace("${", "$${").replace("%{", "%%{") + "]"
        : "";
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  /** Leaves out the attributes, which may hold passwords. */
  @Override
  public String toString() {
    return name;
  }
}
