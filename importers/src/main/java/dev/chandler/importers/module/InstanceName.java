package dev.chandler.importers.module;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.api.RecipeSpec;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.module.CallArguments.Argument;
import dev.chandler.recipes.RecipeOutputs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The {@code spec.name} under which a module's instance keeps the names that it has.
 *
 * @param isGuess whether the module may have been given another
 */
record InstanceName(String name, boolean isGuess) {

  /** The attributes that name a resource, the most specific first. */
  private static final List<String> NAMES =
      List.of(
          "identifier",
          "cluster_identifier",
          "replication_group_id",
          "function_name",
          "domain_name",
          "bucket",
          "name",
          "arn",
          "url",
          "id");

  static InstanceName of(
      ModuleInstance instance,
      Instance main,
      RecipeOutputs recipe,
      Map<String, Argument> arguments) {
    var variables =
        recipe.given().entrySet().stream()
            .filter(it -> it.getValue() == RecipeSpec.Fact.Name)
            .map(Map.Entry::getKey)
            .toList();
    var passed =
        variables.stream()
            .flatMap(it -> Stream.ofNullable(arguments.get(it)))
            .flatMap(it -> it.value().filter(JsonNode::isTextual).map(JsonNode::asText).stream());
    var imported = recipe.terms().imports().stream().flatMap(it -> nameFor(it, instance).stream());
    // What exists comes first, since a variable may have had another value than the files give.
    return Stream.concat(imported, passed)
        .findFirst()
        .map(it -> new InstanceName(it, false))
        .orElseGet(
            () ->
                new InstanceName(
                    namesOf(main)
                        .filter(it -> !main.arn().isEmpty() && !it.startsWith("arn:"))
                        .findFirst()
                        .orElse(instance.path().calls().getLast().name()),
                    !variables.isEmpty()));
  }

  /** The name with which an import's id would be that of the resource at its address. */
  private static Optional<String> nameFor(RecipeSpec.Import found, ModuleInstance instance) {
    var halves = Splitter.onPattern("\\{\\{\\s*name\\s*}}").limit(2).splitToList(found.id());
    var id = Pattern.compile(patternOf(halves.getFirst()) + "(.+)" + patternOf(halves.getLast()));
    return instance.at(found.to()).stream()
        .flatMap(InstanceName::namesOf)
        .map(id::matcher)
        .filter(it -> it.matches())
        .map(it -> it.group(1))
        .findFirst();
  }

  private static String patternOf(String template) {
    return String.join(
        "[^:]*",
        Splitter.onPattern("\\{\\{[^}]*}}").splitToStream(template).map(Pattern::quote).toList());
  }

  private static Stream<String> namesOf(Instance resource) {
    return NAMES.stream().map(resource::text).filter(it -> !it.isEmpty());
  }
}
