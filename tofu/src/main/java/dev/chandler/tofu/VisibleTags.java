package dev.chandler.tofu;

import java.util.Set;

/**
 * Which of a resource's tags are Chandler's: those in its state, and these. OpenTofu is shown no
 * others, and so never plans to remove them.
 *
 * @param attributes the maps that hold tags
 * @param always the keys that are shown whoever set them
 * @param wanted the keys that are shown of a resource that is being imported
 */
public record VisibleTags(Set<String> attributes, Set<String> always, Set<String> wanted) {
  public static final VisibleTags NONE = new VisibleTags(Set.of(), Set.of(), Set.of());
}
