package dev.chandler.manifests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.PolicySpec;
import dev.chandler.api.Sharing;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.CloudKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A kind whose resources can pass to another object, or to none. Its steps must take the earlier
 * addresses in the {@link dev.chandler.core.Lineage} for the object's own, and must replace them
 * wherever they have written them. The names that it generates must come from saved values.
 */
public interface Movable<S> extends CloudKind<S> {
  /**
   * Why the object that has this Ledger cannot become one with this name and spec, if it cannot.
   */
  default Optional<Failure> moveRefusal(S spec, Address from, Address to, LedgerEntry entry) {
    return Optional.empty();
  }

  /** A written spec, with the values that the object's old name has stood for so far. */
  default ObjectNode withoutDefaultsFromName(ObjectNode written, String name) {
    return written;
  }

  /** How much of another object a spec uses, where no request says that. */
  default List<Sharing.Extent> extentsOf(S spec, Reference used) {
    return List.of();
  }

  /** The most that the objects of other namespaces may use. Empty if there is no such limit. */
  default Optional<Sharing.Extent> sharedExtent(S spec) {
    return spec instanceof PolicySpec policy
        ? Optional.ofNullable(policy.sharedWith()).map(Sharing::extent)
        : Optional.empty();
  }

  /**
   * The objects that the resource is inside, by the field that names each. Such a field may follow
   * a move, and may never lead to another resource.
   */
  default Map<String, Reference> hosts(S spec) {
    return Map.of();
  }

  /** Whether the keys of the object's Secret depend on how its spec spells this reference. */
  default boolean namesKeysAfter(Reference used) {
    return false;
  }
}
