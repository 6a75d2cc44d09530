package dev.chandler.importers.module;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.chandler.api.RecipeSpec;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.module.CallArguments.Argument;
import dev.chandler.recipes.RecipeOutputs;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Turns a call's arguments into a Resource's inputs, and says what the user must still do. No
 * remark quotes a value.
 *
 * @param secrets the module's variables that it marks as sensitive or ephemeral
 */
record CallInputs(
    Draft draft, Drafts drafts, ModulePath call, RecipeOutputs recipe, Set<String> secrets) {

  /** Many modules do not mark their passwords. */
  private static final String SECRET_NAME =
      "(?i).*(password|passphrase|secret|secret_string|token|(private|secret|api)_key)";

  /** For a call whose arguments are not known at all. */
  void askForAll() {
    if (!recipe.offered().isEmpty()) {
      task(
          "state does not hold the arguments of "
              + call
              + ". Give the folder that calls it with --config, or set those that it has of: "
              + String.join(", ", recipe.offered()));
    }
  }

  void take(Map<String, Argument> arguments) {
    arguments.forEach(this::take);
    var fixed =
        new TreeSet<>(Sets.filter(recipe.module().variables().keySet(), recipe::hasDefault));
    fixed.removeAll(arguments.keySet());
    if (!fixed.isEmpty()) {
      draft.remark(
          Remark.Kind.CHANGE,
          "the Recipe sets what "
              + call
              + " does not, so read the plan: "
              + String.join(", ", fixed));
    }
  }

  private void take(String name, Argument argument) {
    var terms = recipe.terms();
    var fact = recipe.given().get(name);
    var value = argument.value().orElse(null);
    if (fact != null) {
      if (!Set.of(RecipeSpec.Fact.Name, RecipeSpec.Fact.Tags, RecipeSpec.Fact.Region)
          .contains(fact)) {
        task(
            "Chandler gives "
                + name
                + " the Account's value. If "
                + call
                + " has another, list it in the Recipe's inputs");
      }
    } else if (value != null && isTheRecipes(name, value)) {
      return;
    } else if (terms.secretInputs().contains(name)) {
      takeSecret(name, argument.value().filter(JsonNode::isTextual));
    } else if (terms.inputs().contains(name)) {
      takeInput(name, argument);
    } else if (terms.inputsFrom().containsKey(name)) {
      takeObject(name, argument.value().map(JsonNode::asText).orElse(""));
    } else if (recipe.hasDefault(name)) {
      task(
          "the Recipe fixes "
              + name
              + ", and "
              + call
              + (value == null ? " may have" : " has")
              + " another value");
    } else {
      task(
          call
              + " sets "
              + name
              + ", and the Recipe does not. Add it to the Recipe's inputs or values");
    }
  }

  private boolean isTheRecipes(String name, JsonNode value) {
    return value.isNull()
        ? recipe.terms().nulls().contains(name)
        : Optional.ofNullable(recipe.values().get(name))
            // Reading both in one way gives equal numbers the same type.
            .filter(it -> Json.read(it.toString()).equals(Json.read(value.toString())))
            .isPresent();
  }

  private void takeInput(String name, Argument argument) {
    var value = argument.value().orElse(null);
    if (value == null) {
      task("set inputs." + name + " to what " + call + " has. It is not a constant there");
    } else if (value.isNull()) {
      draft.add("nulls", name);
    } else if (argument.isSensitive() || secrets.contains(name) || looksSecret(name, value)) {
      task(
          "set inputs."
              + name
              + ", which is not printed since it may be a secret. If it is, list it in the Recipe's secretInputs");
    } else {
      draft.spec().withObjectProperty("inputs").set(name, value);
    }
  }

  private static boolean looksSecret(String name, JsonNode value) {
    return (name.matches(SECRET_NAME) && value.isTextual())
        || value.propertyStream().anyMatch(it -> looksSecret(it.getKey(), it.getValue()))
        || (value.isArray() && value.valueStream().anyMatch(it -> looksSecret(name, it)));
  }

  private void takeSecret(String name, Optional<JsonNode> value) {
    value.ifPresentOrElse(
        it -> {
          var key = "input." + name;
          draft.set(
              "secretInputs." + name,
              new TreeMap<>(Map.of("name", draft.keepSecret(key, it.asText()), "key", key)));
        },
        () ->
            task(
                "put the "
                    + name
                    + " of "
                    + call
                    + " in a Secret, and name that in secretInputs."
                    + name));
  }

  private void takeObject(String name, String arn) {
    recipe.terms().inputsFrom().entrySet().stream()
        .filter(it -> it.getKey().equals(name))
        .flatMap(it -> it.getValue().kinds().stream())
        .flatMap(kind -> drafts.withArn(kind, arn).stream())
        .findFirst()
        .ifPresentOrElse(
            it ->
                draft.set(
                    "inputsFrom." + name, it.kind().toLowerCase(Locale.ROOT) + "/" + it.name()),
            () -> task("set inputsFrom." + name + " to the object that " + call + " refers to"));
  }

  private void task(String message) {
    draft.remark(Remark.Kind.TASK, message);
  }
}
