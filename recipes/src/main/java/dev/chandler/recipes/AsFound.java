package dev.chandler.recipes;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.chandler.api.AdoptionTerms;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.ResourceSpec;
import dev.chandler.aws.SpecRules;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Reason;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.ModuleCall;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.source.ModulePackage;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a Recipe's {@code adoption} means for one Resource. OpenTofu cannot choose what to ignore
 * from a variable, so the module gets an override file.
 *
 * @param stated the inputs that the Resource sets
 */
public record AsFound(AdoptionTerms terms, Set<String> stated) {
  /** The name of the override file. */
  public static final String FILE = "chandler_adopted_override.tf.json";

  /** An output that is true if the Resource was adopted on its Recipe's {@code adoption}. */
  public static final String OUTPUT = "asFound";

  private static final String ARGUMENT = "[a-z0-9_]+(\\[0]\\.[a-z0-9_]+)*";

  /** Whether a spec asks to adopt on these terms. A module's own state needs none. */
  static boolean isAsked(ResourceSpec spec, RecipeSpec recipe) {
    return spec.adopts() && spec.stateSecret() == null && recipe.adoption() != null;
  }

  /** The first proof decides for good, so that no later edit makes or drops a resource by this. */
  static boolean applies(ResourceSpec spec, RecipeSpec recipe, Outputs proven) {
    return proven.values().isEmpty() ? isAsked(spec, recipe) : proven.is(OUTPUT);
  }

  static AsFound of(Inputs inputs) {
    var spec = inputs.spec();
    var stated = ImmutableSet.<String>builder();
    stated.addAll(Inputs.entries(spec.inputs()).keySet());
    stated.addAll(spec.secretInputs().keySet()).addAll(spec.nulls());
    stated.addAll(spec.inputsFrom().keySet());
    var terms = inputs.asFound() ? inputs.recipeOutputs().terms().adoption() : null;
    return new AsFound(requireNonNullElse(terms, AdoptionTerms.NONE), stated.build());
  }

  /** The module's files, with the override file if one is needed. */
  Map<String, String> filesOf(ModulePackage module) {
    var ignored = new TreeMap<String, Set<String>>();
    kept()
        .forEach(
            it ->
                ignored
                    .computeIfAbsent(it.resource(), _ -> new TreeSet<>())
                    .addAll(it.arguments()));
    var bodies = new TreeMap<String, Object>();
    ignored.forEach(
        (block, arguments) ->
            bodies.put(block, Map.of("lifecycle", Map.of("ignore_changes", arguments))));
    terms.omits().forEach(it -> bodies.put(it, Map.of("count", 0)));
    if (bodies.isEmpty()) {
      return module.files();
    }
    var byType = new TreeMap<String, Map<String, Object>>();
    bodies.forEach(
        (block, body) ->
            byType
                .computeIfAbsent(ModuleCall.typeOf(block), _ -> new TreeMap<>())
                .put(block.substring(block.indexOf('.') + 1), body));
    return ImmutableMap.<String, String>builder()
        .putAll(module.files())
        .put(
            module.path().isEmpty() ? FILE : module.path() + "/" + FILE,
            Json.pretty(Map.of("resource", byType)))
        .buildKeepingLast();
  }

  private Stream<AdoptionTerms.Keep> kept() {
    return terms.keeps().stream().filter(it -> it.unless().stream().noneMatch(stated::contains));
  }

  /** Whether the resource keeps a value of its own, because the spec leaves this input out. */
  boolean keepsWithout(String input) {
    return kept().anyMatch(it -> it.unless().contains(input));
  }

  /** Whether the resource keeps its policy, which can then take no statements from others. */
  boolean keepsPolicy() {
    return kept().anyMatch(it -> it.arguments().contains("policy"));
  }

  /**
   * Has a plan refused if it would make the adopted resource anew, and the module is cut down. The
   * new resource would lack what has been left out, and would not work.
   */
  Plan refusingToRemake(Plan plan) {
    var remade =
        plan.change().actions().stream()
            .filter(it -> it.verb() == Action.Verb.RECREATE || it.verb() == Action.Verb.REPLACE)
            .filter(_ -> !terms.omits().isEmpty())
            .findFirst();
    return remade.isEmpty()
        ? plan
        : plan.checkedBy(
            () -> {
              throw Failure.permanent(
                  Reason.CannotAdopt,
                  "The plan would "
                      + remade.get()
                      + ", which was adopted without the rest of what its Recipe makes",
                  "Nothing has been changed. Undo the edit, restore it under the same name, or declare a new Resource with another name.");
            });
  }

  /** The settings that the module makes for this Resource, and that may exist already. */
  Stream<Resource> settings(ModuleLookups lookups) {
    return terms.settings().stream()
        .filter(it -> stated.contains(it.input()))
        .map(AdoptionTerms.Setting::found)
        .map(
            it -> {
              var lookup =
                  lookups.of(ModuleCall.typeOf(it.to()), it.id(), lookups.place().name(), true);
              return Resource.inModule(it.to(), null)
                  .settingFoundBy(
                      new Resource.Setting(
                              lookup.importId(), () -> !(lookup.find() instanceof Lookup.Absent))
                          .comingLater());
            });
  }

  /** Checks a Recipe's {@code adoption} against its module. */
  static void check(SpecRules rules, RecipeOutputs recipe) {
    var terms = requireNonNullElse(recipe.terms().adoption(), AdoptionTerms.NONE);
    var module = recipe.module();
    var blocks = module.resources().stream().filter(it -> !it.startsWith("module.")).toList();
    SpecRules.each(
        "spec.adoption.keeps",
        terms.keeps(),
        (field, it) -> {
          RecipeRules.require(rules, field + ".resource", "resource", it.resource(), blocks);
          rules.requireEach(
              field + ".arguments",
              it.arguments(),
              argument -> argument.matches(ARGUMENT),
              "is not an argument, such as billing_mode or cluster_config[0].warm_count");
          requireAll(rules, field + ".unless", "variable", it.unless(), variablesOf(recipe));
        });
    requireAll(rules, "spec.adoption.omits", "resource", terms.omits(), blocks);
    var values = Inputs.entries(terms.values());
    values
        .keySet()
        .forEach(
            it ->
                rules.refuseIf(
                    !recipe.offered().contains(it),
                    "spec.adoption.values." + it,
                    "is not one of the Recipe's inputs"));
    rules.refuseAll(Inputs.mistyped(values, module, "spec.adoption.values"));
    SpecRules.each(
        "spec.adoption.imports",
        terms.imports(),
        (field, it) -> checkImport(rules, field, it, module));
    SpecRules.each(
        "spec.adoption.settings",
        terms.settings(),
        (field, it) -> {
          RecipeRules.require(rules, field + ".input", "variable", it.input(), variablesOf(recipe));
          checkImport(rules, field + ".found", it.found(), module);
        });
  }

  private static Set<String> variablesOf(RecipeOutputs recipe) {
    return recipe.module().variables().keySet();
  }

  private static void checkImport(
      SpecRules rules, String field, RecipeSpec.Import found, ModulePackage module) {
    RecipeRules.checkImport(rules, field, found);
    RecipeRules.require(
        rules,
        field + ".to",
        "resource",
        ModuleCall.withoutIndexes(found.to()),
        module.resources());
  }

  private static void requireAll(
      SpecRules rules, String field, String what, List<String> names, Collection<String> known) {
    SpecRules.each(field, names, (at, it) -> RecipeRules.require(rules, at, what, it, known));
  }
}
