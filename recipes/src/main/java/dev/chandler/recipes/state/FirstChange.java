package dev.chandler.recipes.state;

import static dev.chandler.recipes.state.StateRights.refused;

import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Json;
import dev.chandler.core.Review;
import dev.chandler.tofu.ResourceChange;
import java.util.List;
import java.util.stream.Stream;

/**
 * The change that adopts a module's state. It may update resources in place, and do nothing else.
 *
 * @param planned the plan that is to be applied
 * @param untagged the plan without Chandler's tags. While a resource's tags are to change, OpenTofu
 *     puts off every data source that refers to it, such as a policy document. So only this plan
 *     shows whether the policy would change.
 */
record FirstChange(Change planned, Change untagged) {

  private static final String NAMES =
      "name|(cluster_)?identifier|bucket|(function|domain|table)_name|replication_group_id|path";

  private static final String AS_BEFORE =
      "Give the Resource the name, region and inputs that the module had, and the Recipe the module's old version.";

  /** An adoption of each resource, with what would be updated in it. */
  Change of(List<ResourceChange> resources) {
    Stream.of(untagged, planned).flatMap(it -> it.actions().stream()).forEach(FirstChange::check);
    var actions = resources.stream().map(it -> adoptionOf(it.address())).toList();
    return new Change(Json.digest(List.of(planned.id(), actions)), actions);
  }

  private Action adoptionOf(String address) {
    var shown = at(address, planned).flatMap(it -> it.differences().stream());
    var putOff =
        at(address, untagged)
            .flatMap(it -> it.differences().stream())
            .filter(it -> !it.field().matches("(?s)(.*[._])?tags?([._\\[].*)?"));
    return new Action(
        Action.Verb.ADOPT,
        address,
        Stream.concat(at(address, planned), at(address, untagged)).anyMatch(Action::losesData),
        Stream.concat(shown, putOff).distinct().toList(),
        at(address, untagged).findFirst().map(Action::review).orElse(Review.NONE));
  }

  private static Stream<Action> at(String address, Change change) {
    return change.actions().stream().filter(it -> it.resource().equals(address));
  }

  static void check(Action action) {
    switch (action.verb()) {
      case UPDATE, IMPORT -> action.differences().forEach(it -> check(action.resource(), it));
      case RECREATE ->
          throw refused(
              action.resource() + " is in the state, and not in this account and region",
              "Check spec.account and spec.region. If it has gone, apply the old configuration, and import it again.");
      default -> throw refused("To match this spec, adoption would have to " + action, AS_BEFORE);
    }
  }

  private static void check(String resource, Action.Difference difference) {
    var field = difference.field();
    var what = "To match this spec, adoption would have to change " + field + " of " + resource;
    if (field.matches(NAMES)) {
      throw refused(what + ", and so rename it", AS_BEFORE);
    }
    if (field.equals("permissions_boundary")) {
      throw refused(
          what + ", which could cut off those who use it",
          "Have the Recipe give the module its old boundary in spec.values, or none in spec.nulls.");
    }
    if (difference.hidesSecret() || field.endsWith("_wo_version")) {
      throw refused(what + ", which is a secret", "Give the module the value that it had.");
    }
  }
}
