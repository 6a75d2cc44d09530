package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A resource block.
 *
 * @param parent the start of its address, if it is in a module
 * @param contents null unless destroying it loses something that configuration cannot bring back
 * @param lookup finds it when state does not know it; null if creating it twice does no harm
 * @param setting for one that is only a setting of another: finds whether an adopted resource
 *     already has it, so that the plan shows what would be overwritten
 */
public record Resource(
    String parent,
    String type,
    String name,
    Block arguments,
    @Nullable Contents contents,
    @Nullable Lookup lookup,
    @Nullable Setting setting,
    Lifecycle lifecycle) {
  /** How a setting is imported, and whether the cloud has it. */
  public record Setting(String id, BooleanSupplier isSet) {}

  /** How it is treated, beyond its arguments. */
  public record Lifecycle(
      Set<String> ignored,
      boolean outlivesUsers,
      List<String> after,
      Block onRemoval,
      boolean slow) {
    static final Lifecycle USUAL = new Lifecycle(Set.of(), false, List.of(), Block.EMPTY, false);

    private Lifecycle ignoring(Collection<String> names) {
      return new Lifecycle(
          Sets.union(ignored, Set.copyOf(names)), outlivesUsers, after, onRemoval, slow);
    }

    private Lifecycle outlivingUsers() {
      return new Lifecycle(ignored, true, after, onRemoval, slow);
    }

    private Lifecycle following(List<String> addresses) {
      return new Lifecycle(ignored, outlivesUsers, addresses, onRemoval, slow);
    }

    private Lifecycle removedWith(Block values) {
      return new Lifecycle(ignored, outlivesUsers, after, values, slow);
    }

    private Lifecycle slowly() {
      return new Lifecycle(ignored, outlivesUsers, after, onRemoval, true);
    }
  }

  /** The data in a resource. */
  @FunctionalInterface
  public interface Contents {
    /**
     * Called for a plan that would destroy the resource, and changes nothing. OpenTofu removes its
     * settings first, so a delete that the cloud then refused would leave the data unprotected.
     *
     * @param attributes the resource's, as it is now
     * @throws dev.chandler.core.Failure if the cloud would refuse
     */
    void checkRemovable(JsonNode attributes);

    /** Called after that, and only if the apply is about to start. */
    default void prepareRemoval(JsonNode attributes) {}
  }

  public Resource(String type, String name, Block arguments) {
    this("", type, name, arguments, null, null, null, Lifecycle.USUAL);
  }

  /** One that the stack's module makes, by its address there. */
  public static Resource inModule(String address, Lookup finder) {
    int dot = address.lastIndexOf('.');
    var type = ModuleCall.typeOf(address);
    return new Resource(
        ModuleCall.PREFIX + address.substring(0, dot - type.length()),
        type,
        address.substring(dot + 1),
        Block.EMPTY,
        null,
        finder,
        null,
        Lifecycle.USUAL);
  }

  public Resource holding(Contents data) {
    return new Resource(parent, type, name, arguments, data, lookup, setting, lifecycle);
  }

  public Resource foundBy(Lookup finder) {
    return new Resource(parent, type, name, arguments, contents, finder, setting, lifecycle);
  }

  public Resource settingFoundBy(Setting finder) {
    return new Resource(parent, type, name, arguments, contents, lookup, finder, lifecycle);
  }

  /** These arguments count when it is created, and are then left as they are. */
  public Resource ignoring(Collection<String> names) {
    return with(lifecycle.ignoring(names));
  }

  /** It is removed only once what used it has moved to its successor. */
  public Resource outlivingUsers() {
    return with(lifecycle.outlivingUsers());
  }

  /** Orders it after resources that its arguments do not refer to. */
  public Resource after(List<Resource> others) {
    return with(lifecycle.following(others.stream().map(Resource::address).toList()));
  }

  /** Gives the values, such as a final snapshot's name, that the provider is to delete it with. */
  public Resource removedWith(Block values) {
    return with(lifecycle.removedWith(values).ignoring(values.values().keySet()));
  }

  /** The cloud may take many minutes over it, so it must leave workers for others. */
  public Resource slow() {
    return with(lifecycle.slowly());
  }

  public Resource with(String argument, Object value) {
    return new Resource(
        parent, type, name, arguments.and(argument, value), contents, lookup, setting, lifecycle);
  }

  private Resource with(Lifecycle next) {
    return new Resource(parent, type, name, arguments, contents, lookup, setting, next);
  }

  public String address() {
    return parent + type + "." + name;
  }

  public Expression attribute(String attribute) {
    return new Expression(address() + "." + attribute);
  }
}
