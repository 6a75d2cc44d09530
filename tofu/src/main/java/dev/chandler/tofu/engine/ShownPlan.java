package dev.chandler.tofu.engine;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The output of {@code tofu show -json}. It holds secrets; the {@link #change} does not. */
record ShownPlan(
    JsonNode json,
    Stack stack,
    TofuState state,
    OwnershipResolver ownership,
    StepContext context,
    CloudRules rules) {
  /** Every managed resource in the plan, whether it changes or not. */
  List<ResourceChange> resources() {
    return json.path("resource_changes")
        .valueStream()
        .filter(it -> it.path("mode").asText().equals("managed"))
        .map(ShownPlan::resource)
        .toList();
  }

  static ResourceChange resource(JsonNode shown) {
    return new ResourceChange(
        shown.path("address").asText(),
        shown.path("type").asText(),
        shown.at("/change/before"),
        shown.at("/change/after"));
  }

  Change change() {
    var actions = new ArrayList<Action>();
    var review = new ShownReview(json.path("configuration"), resources(), rules);
    var essence =
        new ArrayList<Object>(List.of(context.ledger().address().path(), state.revision()));
    for (var resource : json.path("resource_changes")) {
      var address = resource.path("address").asText();
      var change = resource.path("change");
      verb(address, change)
          .ifPresent(
              verb -> {
                var loses = losesData(address, verb);
                var cuts = !loses && keepsLess(address, resource.path("type").asText(), change);
                // A setting that was deleted from the cloud held no data itself, so restoring it
                // counts as a create.
                var action =
                    new Action(
                        cuts && verb == Action.Verb.RECREATE ? Action.Verb.CREATE : verb,
                        address,
                        loses || cuts,
                        verb == Action.Verb.DELETE ? List.of() : AttributeDiff.of(change));
                actions.add(review.reviewed(action, resource));
                essence.add(
                    List.of(
                        address, verb, steady(change.path("after")), steady(overwritten(change))));
              });
    }
    return new Change(Json.digest(essence), actions);
  }

  /**
   * The present values that a change would overwrite. They are part of the plan's id, so that an
   * approval does not cover undoing what someone has changed since.
   */
  private static JsonNode overwritten(JsonNode change) {
    var values = JsonNodeFactory.instance.objectNode();
    change
        .path("before")
        .forEachEntry(
            (name, value) -> {
              var after = change.path("after").get(name);
              if (after != null && !after.equals(value)) {
                values.set(name, value);
              }
            });
    return values;
  }

  /**
   * A resource's attributes without those that differ at each read, so that an approved id comes up
   * again.
   */
  private String steady(JsonNode attributes) {
    JsonNode copy = attributes.deepCopy();
    if (copy instanceof ObjectNode object) {
      object
          .properties()
          .removeIf(it -> rules.volatileAttributes().stream().anyMatch(it.getKey()::startsWith));
    }
    return copy.toString();
  }

  /** A resource's attributes as the plan has just read them. */
  JsonNode now(String address) {
    return changesAt(address)
        .findFirst()
        .map(it -> it.at("/change/before"))
        .orElse(MissingNode.getInstance());
  }

  /** Whether the plan creates an instance here without first deleting one. */
  boolean createsFirst(String address) {
    return changesAt(address).anyMatch(it -> PlannedCreate.actions(it).indexOf("create") == 0);
  }

  boolean destroys(String address) {
    return changesAt(address).anyMatch(it -> PlannedCreate.actions(it).contains("delete"));
  }

  /** An address has one change for its instance, and one for each that is deposed. */
  private Stream<JsonNode> changesAt(String address) {
    return json.path("resource_changes")
        .valueStream()
        .filter(it -> it.path("address").asText().equals(address));
  }

  /**
   * Fails if the cloud would refuse to destroy a resource, or if the object's deletion would lose
   * data.
   */
  void checkRemovable(Planner.Goal goal) {
    for (var resource : resources().stream().filter(it -> destroys(it.address())).toList()) {
      contents(resource.address()).ifPresent(it -> it.checkRemovable(resource.before()));
      if (goal == Planner.Goal.REMOVED && holdsData(resource.address())) {
        rules.checkEmpty(resource);
      }
    }
  }

  /** Fails if the apply would run a provisioner, as creating or deleting its resource does. */
  void checkRunsNoProvisioner() {
    for (var resource : resources()) {
      if (stack.module() != null
          && stack.module().hasProvisioner(resource.address())
          && (resource.creates() || destroys(resource.address()))) {
        throw Failure.permanent(
            Reason.ModuleRefused,
            resource.address()
                + " has a provisioner, which would run a program in the operator's pod",
            "Nothing has been changed. Choose inputs with which the module leaves that resource out.");
      }
    }
  }

  void prepareRemovals() {
    resources().stream()
        .filter(it -> destroys(it.address()))
        .forEach(
            resource ->
                contents(resource.address()).ifPresent(it -> it.prepareRemoval(resource.before())));
  }

  private boolean holdsData(String address) {
    return contents(address).isPresent()
        || (stack.module() != null && stack.module().holdsData(address));
  }

  /**
   * Whether an action loses data. Recreating a resource of an object that has never been proven
   * does not: the resource was only slow to appear, or held nothing.
   */
  private boolean losesData(String address, Action.Verb verb) {
    var retained = stack.resource(address).filter(it -> ownership.isRenamed(it, state)).isPresent();
    var adopted =
        verb != Action.Verb.RECREATE
            && resources().stream()
                .anyMatch(
                    it ->
                        it.address().equals(address)
                            && it.after().isObject()
                            && rules.isAdopted(it));
    return (retained
            || adopted
            || holdsData(address)
            || (verb != Action.Verb.RECREATE && stack.precious().contains(address)))
        && (verb == Action.Verb.REPLACE
            || verb == Action.Verb.DELETE
            || (verb == Action.Verb.RECREATE && context.hasHadResources()));
  }

  /**
   * Whether the change makes the resource retain less data. A setting that replaces another under a
   * new address is compared with the setting that it replaces.
   */
  private boolean keepsLess(String address, String type, JsonNode change) {
    if (!context.hasHadResources() && !ownership.findsOlder()) {
      return false;
    }
    var before =
        change.path("before").isObject()
            ? change.path("before")
            : resources().stream()
                .filter(it -> it.type().equals(type) && !it.after().isObject())
                .map(ResourceChange::before)
                .findFirst()
                .orElse(change.path("before"));
    return rules.keepsLess(new ResourceChange(address, type, before, change.path("after")));
  }

  private Optional<Resource.Contents> contents(String address) {
    return stack.resource(address).map(Resource::contents);
  }

  private Optional<Action.Verb> verb(String address, JsonNode change) {
    var actions = change.path("actions").valueStream().map(JsonNode::asText).collect(toSet());
    if (actions.contains("delete")) {
      return Optional.of(actions.contains("create") ? Action.Verb.REPLACE : Action.Verb.DELETE);
    }
    if (actions.contains("create")) {
      var wasLost =
          context.ledger().entry().recorded(LedgerFact.STATE_WAS_LOST).isPresent()
              && holdsData(address)
              && ownership.imports().isEmpty()
              && !state.exists();
      return Optional.of(state.has(address) || wasLost ? Action.Verb.RECREATE : Action.Verb.CREATE);
    }
    if (actions.contains("forget")) {
      return Optional.of(Action.Verb.FORGET);
    }
    if (change.has("importing")) {
      return Optional.of(ownership.adopts(address) ? Action.Verb.ADOPT : Action.Verb.IMPORT);
    }
    return actions.contains("update") ? Optional.of(Action.Verb.UPDATE) : Optional.empty();
  }

  @Override
  public String toString() {
    return "ShownPlan of " + state;
  }
}
