package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds a role's inline and attached policies, in resources of their own or in the role's. */
record RolePolicyParts(Instance role, Estate estate) {

  /** An inline policy, and the resource that has it. */
  record Inline(String name, Instance holder, PolicyDocument policy) {}

  /** A role's name is unique only in its AWS account, which the provider stands for. */
  private List<Instance> satellites(String type, String attribute) {
    var isUnique =
        estate.where(role.type(), "name", role.text("name")).stream()
            .allMatch(it -> it.arn().equals(role.arn()));
    return estate.where(type, attribute, role.text("name")).stream()
        .filter(
            it ->
                it.source().equals(role.source())
                    ? it.provider().equals(role.provider())
                    : isUnique)
        .toList();
  }

  private List<Instance> attachments() {
    return satellites("aws_iam_role_policy_attachment", "role");
  }

  /** Includes the resources that would remove every policy which the old tool does not list. */
  private List<Instance> all() {
    return Stream.of(
            satellites("aws_iam_role_policy", "role"),
            attachments(),
            satellites("aws_iam_role_policies_exclusive", "role_name"),
            satellites("aws_iam_role_policy_attachments_exclusive", "role_name"))
        .flatMap(List::stream)
        .toList();
  }

  List<Inline> inline() {
    var byName = new TreeMap<String, Inline>();
    BiConsumer<Instance, JsonNode> add =
        (holder, it) -> {
          var name = it.path("name").asText("");
          byName.put(
              name, new Inline(name, holder, FoundStatement.policy(it.path("policy").asText(""))));
        };
    role.get("inline_policy").forEach(it -> add.accept(role, it));
    satellites("aws_iam_role_policy", "role").forEach(it -> add.accept(it, it.attributes()));
    return List.copyOf(byName.values());
  }

  /** Gives the Identity the role's managed policies, and all of the resources. */
  void attachTo(Draft identity) {
    all().forEach(identity::take);
    identity.set(
        "policies",
        Stream.concat(
                attachments().stream().map(it -> it.text("policy_arn")),
                role.get("managed_policy_arns").valueStream().map(JsonNode::asText))
            .distinct()
            .toList());
  }

  /** Leaves the role and all its policies with the old tool. */
  void leave(Drafts drafts, String why) {
    drafts.leave(role, why);
    all().forEach(it -> drafts.leave(it, "is part of " + role.address() + ", which stays"));
  }
}
