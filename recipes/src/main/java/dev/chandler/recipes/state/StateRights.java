package dev.chandler.recipes.state;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.chandler.aws.AdoptableNames;
import dev.chandler.aws.Tags;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.tofu.ProviderUse;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.Stack;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides whether a Resource may have what a state names. A team can write anything in a state, so
 * it is checked before any provider sees it, and again by what the providers have then read.
 *
 * @param owner the value of the Resource's owner tag
 */
record StateRights(String owner, AdoptableNames adoptable, Reader reader) {

  /** Reads a resource that the state does not have. An empty region is the Resource's own. */
  @FunctionalInterface
  interface Reader {
    Optional<JsonNode> find(String region, String type, String id);
  }

  /** Each costs a run of OpenTofu. */
  private static final int MOST_OUTSIDE_PARENTS = 20;

  private static final int MAX_QUOTED = 300;

  void checkWritten(ModuleState state, Stack stack) {
    var providers = stack.providers().stream().map(ProviderUse::source).collect(toSet());
    for (var entry : state.entries()) {
      if (!stack.types().contains(entry.type())) {
        throw refused(
            "The state has " + entry + ", and the Recipe's module has no resource of that type",
            "Use a Recipe for the same module, at the same version.");
      }
      if (!providers.contains(entry.provider()) && !entry.provider().equals(StateEntry.BUILT_IN)) {
        throw refused(
            "The state has "
                + entry
                + " from the provider "
                + quoted(entry.provider())
                + ", which the Recipe's module does not use",
            "Run state replace-provider in the old configuration, and import it again.");
      }
      checkGranted(entry.address(), new ResourceNames(entry.type(), entry.attributes()));
    }
  }

  /** Checks the resources of a plan, as they are in the cloud. */
  void checkRead(List<ResourceChange> plan) {
    var existing = plan.stream().filter(it -> it.before().isObject()).toList();
    var checked = new HashSet<List<String>>();
    for (var resource : existing) {
      var names = new ResourceNames(resource.type(), resource.before());
      if (!names.isLocal() && !isOurs(resource.address(), resource.before())) {
        checkGranted(resource.address(), names);
      }
      names.all().forEach(it -> checked.add(List.of(resource.type(), it)));
    }
    int most = checked.size() + MOST_OUTSIDE_PARENTS;
    for (var resource : existing) {
      for (var parent : new ResourceNames(resource.type(), resource.before()).parents()) {
        if (checked.add(List.of(parent.type(), parent.name()))) {
          if (checked.size() > most) {
            throw refused(
                "The module changes more than "
                    + MOST_OUTSIDE_PARENTS
                    + " resources that it does not make",
                "Split it.");
          }
          checkParent(resource, parent);
        }
      }
    }
  }

  private void checkGranted(String address, ResourceNames names) {
    if (!names.isLocal() && names.all().isEmpty()) {
      throw refused(
          address + " has no id, so Chandler cannot tell what it stands for",
          "Refresh the old state, and import it again.");
    }
    for (var name : names.all()) {
      if (!adoptable.covers(name)) {
        throw refused(
            "The Account does not let this namespace adopt " + quoted(name) + ", for " + address,
            "List it in the Account's spec.adoptable, with kind Resource.");
      }
    }
  }

  /** A setting has no tags, so its owner is that of the resource which it is a setting of. */
  private void checkParent(ResourceChange setting, ResourceNames.Parent parent) {
    var what =
        parent.type()
            + " "
            + quoted(parent.name())
            + ", which "
            + setting.address()
            + " is part of,";
    var id =
        parent.type().matches("aws_(dynamodb_table|kinesis_stream)") ? parent.name() : parent.id();
    var found =
        reader
            .find(setting.before().path("region").asText(""), parent.type(), id)
            .orElseThrow(
                () ->
                    refused(
                        what + " cannot be found", "Refresh the old state, and import it again."));
    var _ = isOurs(what, found);
  }

  /**
   * Whether a resource has this object's tag, as after a crash.
   *
   * @throws Failure if it has another's. The owner is not named, since it may be another team's.
   */
  private boolean isOurs(String what, JsonNode attributes) {
    var asBlocks =
        attributes
            .path("tag")
            .valueStream()
            .filter(it -> it.path("key").asText().equals(Tags.OWNER));
    var owners =
        Stream.concat(
                Stream.of("tags", "tags_all").map(it -> attributes.path(it).path(Tags.OWNER)),
                asBlocks.map(it -> it.path("value")))
            .filter(JsonNode::isTextual)
            .map(JsonNode::asText)
            .toList();
    if (!owners.stream().allMatch(owner::equals)) {
      throw Failure.permanent(
          Reason.NameTaken,
          what + " belongs to another object",
          "Nothing has been touched. If that object has been deleted, remove the tag "
              + Tags.OWNER
              + ".");
    }
    return !owners.isEmpty();
  }

  private static String quoted(String text) {
    return Ascii.truncate(text, MAX_QUOTED, "...");
  }

  static Failure refused(String why, String fix) {
    return Failure.permanent(Reason.CannotAdopt, why, "Nothing has been touched. " + fix);
  }
}
