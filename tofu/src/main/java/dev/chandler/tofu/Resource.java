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
 * @param parent the start of the resource's address, if it is in an OpenTofu module
 * @param contents null unless destroying the resource loses data that configuration cannot restore
 * @param lookup finds the resource when it is not in state; null if creating it twice does no harm
 * @param setting set if the resource is only a setting of another one. It finds whether an adopted
 *     resource already has the setting, so that the plan shows what would be overwritten.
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
  /**
   * A setting's import id, and a check of whether the setting exists in the cloud.
   *
   * @param comesLater whether the setting may join the stack after its resource has, by when
   *     someone else may have set it
   */
  public record Setting(String id, BooleanSupplier isSet, boolean comesLater) {
    public Setting(String id, BooleanSupplier isSet) {
      this(id, isSet, false);
    }

    public Setting comingLater() {
      return new Setting(id, isSet, true);
    }
  }

  /** How the engine treats a resource, apart from its arguments. */
  public record Lifecycle(
      Set<String> ignored,
      boolean outlivesUsers,
      List<String> after,
      Block onRemoval,
      boolean slow,
      Set<String> unread) {
    static final Lifecycle USUAL =
        new Lifecycle(Set.of(), false, List.of(), Block.EMPTY, false, Set.of());

    private Lifecycle notReading(Set<String> names) {
      return new Lifecycle(
          ignored, outlivesUsers, after, onRemoval, slow, Sets.union(unread, names));
    }

    private Lifecycle ignoring(Collection<String> names) {
      return new Lifecycle(
          Sets.union(ignored, Set.copyOf(names)), outlivesUsers, after, onRemoval, slow, unread);
    }

    private Lifecycle outlivingUsers() {
      return new Lifecycle(ignored, true, after, onRemoval, slow, unread);
    }

    private Lifecycle following(List<String> addresses) {
      return new Lifecycle(ignored, outlivesUsers, addresses, onRemoval, slow, unread);
    }

    private Lifecycle removedWith(Block values) {
      return new Lifecycle(ignored, outlivesUsers, after, values, slow, unread);
    }

    private Lifecycle slowly() {
      return new Lifecycle(ignored, outlivesUsers, after, onRemoval, true, unread);
    }
  }

  /** The data in a resource. */
  @FunctionalInterface
  public interface Contents {
    /**
     * Checks that the resource can be destroyed, and changes nothing. It is called for a plan that
     * would destroy the resource. OpenTofu removes a resource's settings first, so a delete that
     * the cloud then refused would leave the data unprotected.
     *
     * @param attributes the resource's current attributes
     * @throws dev.chandler.core.Failure if the cloud would refuse
     */
    void checkRemovable(JsonNode attributes);

    /** Called after {@link #checkRemovable}, and only if the apply is about to start. */
    default void prepareRemoval(JsonNode attributes) {}
  }

  public Resource(String type, String name, Block arguments) {
    this("", type, name, arguments, null, null, null, Lifecycle.USUAL);
  }

  /**
   * A resource that the stack's OpenTofu module creates, given by its address within the module.
   */
  public static Resource inModule(String address, @Nullable Lookup finder) {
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

  /**
   * Adds these arguments to {@code ignore_changes}, so that they apply only when the resource is
   * created.
   */
  public Resource ignoring(Collection<String> names) {
    return with(lifecycle.ignoring(names));
  }

  /**
   * Sets {@code create_before_destroy}, so that the resource is removed only after its dependents
   * have moved to its replacement.
   */
  public Resource outlivingUsers() {
    return with(lifecycle.outlivingUsers());
  }

  /**
   * Names arguments that an import leaves unset, and for which the resource need not be updated.
   * Most only tell the provider how to change or delete it.
   */
  public Resource unreadByImport(String... names) {
    return with(lifecycle.notReading(Set.of(names)));
  }

  /** Makes the resource depend on resources that its arguments do not refer to. */
  public Resource after(List<Resource> others) {
    return with(lifecycle.following(others.stream().map(Resource::address).toList()));
  }

  /**
   * Sets the values that the provider is to use when it deletes the resource, such as a final
   * snapshot's name.
   */
  public Resource removedWith(Block values) {
    return with(lifecycle.removedWith(values).ignoring(values.values().keySet()));
  }

  /**
   * Marks a resource that may take many minutes to apply, so that its applies cannot occupy every
   * worker.
   */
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
