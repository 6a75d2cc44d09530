package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Tools;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A resource block.
 *
 * @param contents null unless destroying it loses something that configuration cannot bring back
 * @param lookup finds it when state does not know it; null if creating it twice does no harm
 * @param setting for one that is only a setting of another: finds whether an adopted resource
 *     already has it, so that the plan shows what would be overwritten
 */
public record Resource(
    String type,
    String name,
    Block arguments,
    @Nullable Contents contents,
    @Nullable Lookup lookup,
    @Nullable Setting setting) {
  /** How a setting is imported, and whether the cloud has it. */
  public record Setting(String id, Predicate<Tools> isSet) {}

  /** The data in a resource. */
  @FunctionalInterface
  public interface Contents {
    /**
     * Called before an apply that would destroy the resource. OpenTofu removes its settings first,
     * so a delete that the cloud then refused would leave the data unprotected.
     *
     * @param attributes the resource's, as it is now
     * @throws dev.chandler.core.Failure if the cloud would refuse
     */
    void checkRemovable(JsonNode attributes, Tools tools);
  }

  public Resource(String type, String name, Block arguments) {
    this(type, name, arguments, null, null, null);
  }

  public Resource holding(Contents data) {
    return new Resource(type, name, arguments, data, lookup, setting);
  }

  public Resource foundBy(Lookup finder) {
    return new Resource(type, name, arguments, contents, finder, setting);
  }

  public Resource settingFoundBy(Setting finder) {
    return new Resource(type, name, arguments, contents, lookup, finder);
  }

  public String address() {
    return type + "." + name;
  }

  public Expression attribute(String attribute) {
    return new Expression(address() + "." + attribute);
  }
}
