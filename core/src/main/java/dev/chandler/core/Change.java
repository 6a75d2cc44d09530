package dev.chandler.core;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** What a plan would do. Plans with the same id do the same things to the same resources. */
public record Change(String id, List<Action> actions) {
  public static final Change NONE = new Change("", List.of());

  /** The id prefix of a plan that only someone with cluster-wide permission may approve. */
  public static final String CLUSTER_WIDE = "cluster-";

  public boolean isEmpty() {
    return actions.isEmpty();
  }

  public boolean needsApproval() {
    return actions.stream().anyMatch(Action::needsApproval);
  }

  public String summary() {
    return actions.stream().map(Action::toString).collect(joining("; "));
  }
}
