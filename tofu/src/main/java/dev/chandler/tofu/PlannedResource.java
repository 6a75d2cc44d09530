package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Action;
import java.util.List;
import java.util.Set;

/**
 * One resource that a plan changes, with what a review needs to know. It may hold secrets.
 *
 * @param unknown the paths, without indexes, of the arguments that are known only after the apply
 * @param plan every resource of the plan, whether it changes or not
 */
public record PlannedResource(
    ResourceChange change, Action action, Set<String> unknown, List<ResourceChange> plan) {
  public String type() {
    return change.type();
  }

  public JsonNode before() {
    return change.before();
  }

  public JsonNode after() {
    return change.after();
  }

  public boolean isCreated() {
    return change.creates();
  }

  public boolean isDeleted() {
    return action.verb() == Action.Verb.DELETE;
  }

  public boolean isReplaced() {
    return action.verb() == Action.Verb.REPLACE;
  }

  /** Whether all or part of the argument at this dotted path is known only after the apply. */
  public boolean isUnknown(String path) {
    return unknown.stream()
        .anyMatch(it -> (it + ".").startsWith(path + ".") || path.startsWith(it + "."));
  }

  /** Whether the resource is written without this attribute, which the cloud then fills in. */
  public boolean isComputed(String path) {
    return after().isObject() && !after().has(path.replaceFirst("\\..*", "")) && !isUnknown(path);
  }

  @Override
  public String toString() {
    return change.address();
  }
}
