package dev.chandler.recipes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.chandler.api.RecipeSpec;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.manifests.secret.SecretKeys;
import dev.chandler.tofu.source.ModulePackage;
import dev.chandler.tofu.source.ModuleSources;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The outputs of a Recipe. They hold everything that a Resource needs, so that it can be checked,
 * exported or removed even if the module's repository no longer exists.
 */
public record RecipeOutputs(String revision, RecipeSpec terms, ModulePackage module) {
  private static final int REVISION_LENGTH = 12;

  /** Builds the outputs for a spec that {@linkplain RecipeRules#against fits} its module. */
  public static RecipeOutputs of(RecipeSpec spec, ModulePackage module) {
    var content = List.of(Outputs.of(Outputs.of(spec.terms())), module.files(), module.path());
    return new RecipeOutputs(
        Json.digest(content).substring(0, REVISION_LENGTH), spec.terms(), module);
  }

  /**
   * Fetches a spec's module, and checks the spec against it.
   *
   * @throws Failure if the module cannot be fetched, is refused, or does not fit the spec
   */
  public static RecipeOutputs fetch(RecipeSpec spec, ModuleSources sources) {
    return checked(spec, RecipeKind.accepted(spec.module(), sources));
  }

  static RecipeOutputs checked(RecipeSpec spec, ModulePackage module) {
    Problem.refuseAny(RecipeRules.against(spec, module));
    return of(spec, module);
  }

  /** Describes the effects of this revision that no Resource's plan shows. */
  public List<String> news(Optional<RecipeOutputs> before) {
    if (before.isEmpty() || before.get().revision().equals(revision)) {
      return List.of((before.isEmpty() ? "is new, at" : "stays at") + " revision " + revision);
    }
    var old = before.get().terms();
    var news =
        Lists.newArrayList("goes from revision " + before.get().revision() + " to " + revision);
    if (!Objects.equals(old.access(), terms.access())) {
      news.add(
          "spec.access changes, and with it the policy of every Identity that has access to a user");
    }
    if (!old.outputs().equals(terms.outputs())) {
      news.add("spec.outputs changes, and with it every user's Secret");
    }
    return news;
  }

  /** Warnings about choices that are allowed, but are usually mistakes. */
  public List<String> doubts() {
    var facts = given().values();
    var doubts = new ArrayList<String>();
    if (!facts.contains(RecipeSpec.Fact.Name) && !module.resources().isEmpty()) {
      doubts.add(
          "the module is not given a name, so two Resources may make or share one thing; see spec.given");
    }
    if (!facts.contains(RecipeSpec.Fact.Tags) && !terms.imports().isEmpty()) {
      doubts.add(
          "the module is not given tags, so what it makes has no owner's tag, and must be adopted if its Ledger is lost; see spec.given");
    }
    if (!facts.contains(RecipeSpec.Fact.Tags) && module.variables().containsKey("tags")) {
      doubts.add(
          "the module's variable tags is not a map of strings, so Chandler gives it none; if another variable is one, map that in spec.given");
    }
    return doubts;
  }

  /** The facts that Chandler passes to the module, such as the name and tags, by variable. */
  public Map<String, RecipeSpec.Fact> given() {
    var given = new TreeMap<>(terms.given());
    // Modules use the name policy_documents for other policies too, such as a role's.
    for (var fact : EnumSet.complementOf(EnumSet.of(RecipeSpec.Fact.PolicyDocuments))) {
      var usual = CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, fact.name());
      var isSet = offered().contains(usual) || hasDefault(usual);
      // Inputs and values cannot replace the name, tags or region, since ownership depends on them.
      var yields = isSet && !RecipeRules.ALWAYS_GIVEN.contains(fact);
      if (RecipeRules.takes(module, usual, fact) && !terms.given().containsValue(fact) && !yields) {
        given.putIfAbsent(usual, fact);
      }
    }
    return given;
  }

  /** The variables that teams may set, in any way. */
  public Set<String> offered() {
    return ImmutableSet.<String>builder()
        .addAll(terms.inputs())
        .addAll(new TreeSet<>(terms.inputsFrom().keySet()))
        .addAll(terms.secretInputs())
        .build();
  }

  /** Whether the Recipe itself sets a variable, to a value or to null. */
  public boolean hasDefault(String variable) {
    return values().containsKey(variable)
        || terms.nulls().contains(variable)
        || terms.secretValues().containsKey(variable);
  }

  public Map<String, JsonNode> values() {
    return Inputs.entries(terms.values());
  }

  /**
   * The resources that hold data, as types and addresses. By default, all of the module's resources
   * do.
   */
  List<String> holdsData() {
    return requireNonNullElse(terms.holdsData(), module.resources());
  }

  SecretKeys keys() {
    return RecipeRules.keys(terms);
  }
}
