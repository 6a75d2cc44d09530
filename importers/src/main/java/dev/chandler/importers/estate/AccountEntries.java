package dev.chandler.importers.estate;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.chandler.aws.Grants;
import dev.chandler.aws.Principal;
import dev.chandler.core.Json;
import dev.chandler.recipes.BuiltInRecipes;
import dev.chandler.recipes.state.ResourceNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What each Account must allow, for the imported objects to be applied. The platform team owns the
 * Accounts, so this is only printed.
 */
public record AccountEntries(List<Draft> objects) {

  private record Entry(String account, String list, String text) {}

  /** Lines of YAML for each Account's spec, each under a comment that names the Account. */
  public List<String> lines() {
    var ids = new HashMap<String, String>();
    objects.forEach(it -> it.main().accountId().ifPresent(id -> ids.put(it.account(), id)));
    var entries =
        objects.stream()
            .flatMap(it -> of(it, ids.getOrDefault(it.account(), "")))
            .distinct()
            .collect(
                groupingBy(
                    Entry::account, TreeMap::new, groupingBy(Entry::list, TreeMap::new, toList())));
    var lines = new ArrayList<String>();
    entries.forEach(
        (account, lists) -> {
          lines.add(YamlText.comment("Add these to the spec of Account " + account + ":"));
          lists.forEach(
              (list, items) -> {
                lines.add(list + ":");
                items.forEach(it -> lines.add("  - " + it.text()));
              });
        });
    return lines;
  }

  private static Stream<Entry> of(Draft draft, String accountId) {
    var spec = draft.spec();
    var adopted =
        Stream.concat(Stream.ofNullable(spec.path("name").textValue()), namesInState(draft))
            .filter(_ -> spec.path("adopt").asBoolean())
            .map(Json::write)
            .map(it -> entry(draft, "adoptable", "kind: " + draft.kind() + ", name: " + it));
    var recipe =
        Stream.of(spec.path("recipe").asText())
            .filter(BuiltInRecipes.names()::contains)
            .map(it -> new Entry(draft.account(), "recipes", it));
    var roles = Grants.texts(spec.path("roleArn")).map(it -> arn(draft, "allowedRoles", it));
    var policies = Grants.texts(spec.path("policies")).map(it -> arn(draft, "allowedPolicies", it));
    var statements =
        allowing(spec.path("statements"))
            .filter(it -> it.has("resources"))
            .map(
                it ->
                    entry(
                        draft,
                        "allowedStatements",
                        "actions: " + it.get("actions") + ", resources: " + it.get("resources")));
    var principals =
        Stream.concat(allowing(spec.path("statements")), spec.path("trust").valueStream())
            .flatMap(it -> principalsOf(it, accountId))
            .map(it -> entry(draft, "allowedPrincipals", "principal: " + Json.write(it)));
    return Streams.concat(adopted, recipe, roles, policies, statements, principals);
  }

  /** A module's state needs a grant of every name in it. A grant has a * only at its end. */
  private static Stream<String> namesInState(Draft draft) {
    return draft.taken().stream()
        .filter(_ -> draft.spec().has("stateSecret"))
        .flatMap(it -> new ResourceNames(it.type(), it.attributes()).all().stream())
        .map(it -> it.replaceFirst("(?s)[*].*", "*"));
  }

  private static Stream<JsonNode> allowing(JsonNode statements) {
    return statements.valueStream().filter(it -> !it.path("effect").asText().equals("Deny"));
  }

  /** Another AWS account for which a service is to act counts as a principal. */
  private static Stream<String> principalsOf(JsonNode statement, String accountId) {
    var actedFor =
        statement
            .path("conditions")
            .valueStream()
            .filter(it -> it.path("key").asText().equalsIgnoreCase("aws:SourceAccount"))
            .flatMap(it -> Grants.texts(it.path("values")))
            .filter(it -> !it.equals(accountId));
    return Streams.concat(
            Grants.texts(statement.path("principals")),
            Grants.texts(statement.path("principal")),
            actedFor)
        .map(it -> it.equals("*") ? Principal.PUBLIC : it);
  }

  private static Entry arn(Draft draft, String list, String arn) {
    return entry(draft, list, "arn: " + Json.write(arn));
  }

  private static Entry entry(Draft draft, String list, String fields) {
    return new Entry(
        draft.account(),
        list,
        "{%s, namespaces: {matchLabels: {kubernetes.io/metadata.name: %s}}}"
            .formatted(fields, Json.write(draft.namespace())));
  }
}
