package dev.chandler.tofu;

import java.util.Set;

/**
 * Says which of a resource's tags OpenTofu sees: the tags in its state, and the keys listed here.
 * OpenTofu never plans to remove the other tags, since it does not see them.
 *
 * @param attributes the names of the attributes that hold tags
 * @param always the keys that are shown whoever set them
 * @param wanted the keys that are shown for a resource that is being imported
 */
public record VisibleTags(Set<String> attributes, Set<String> always, Set<String> wanted) {
  public static final VisibleTags NONE = new VisibleTags(Set.of(), Set.of(), Set.of());
}
