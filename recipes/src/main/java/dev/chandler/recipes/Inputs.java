package dev.chandler.recipes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.primitives.Booleans;
import dev.chandler.api.Network;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.ResourceSpec;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.manifests.schema.Spelling;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Data;
import dev.chandler.tofu.Expression;
import dev.chandler.tofu.SecretReference;
import dev.chandler.tofu.hcl.TypeConstraint;
import dev.chandler.tofu.source.ModulePackage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Resource's spec together with its Recipe's outputs, from which the module's arguments are
 * checked and built.
 *
 * @param asFound whether the Recipe's {@code adoption} applies
 */
public record Inputs(ResourceSpec spec, RecipeOutputs recipeOutputs, boolean asFound) {
  private static final Expression NULL = new Expression("null");
  private static final String PLAIN_NAME = "[A-Za-z0-9][A-Za-z0-9._-]*";

  public Inputs {
    if (asFound) {
      recipeOutputs =
          new RecipeOutputs(
              recipeOutputs.revision(),
              recipeOutputs.terms().termsOfAdoption(),
              recipeOutputs.module());
    }
  }

  /** For a check that knows only the spec. */
  public Inputs(ResourceSpec spec, RecipeOutputs recipeOutputs) {
    this(spec, recipeOutputs, AsFound.isAsked(spec, recipeOutputs.terms()));
  }

  /** The values by name. A null value counts as not set. */
  static Map<String, JsonNode> entries(@Nullable ObjectNode values) {
    var entries = new TreeMap<String, JsonNode>();
    Stream.ofNullable(values)
        .flatMap(JsonNode::propertyStream)
        .filter(it -> !it.getValue().isNull())
        .forEach(it -> entries.put(it.getKey(), it.getValue()));
    return entries;
  }

  static List<Problem> mistyped(Map<String, JsonNode> values, ModulePackage module, String field) {
    return check(values, module, field, TypeConstraint::problems);
  }

  /**
   * The members that objects leave out. Only a manifest can be checked for these, since kubectl
   * drops a member that is null. The module gets each as null.
   */
  static List<Problem> omissions(@Nullable ObjectNode values, ModulePackage module, String field) {
    return check(entries(values), module, field, TypeConstraint::omissions);
  }

  private static List<Problem> check(
      Map<String, JsonNode> values,
      ModulePackage module,
      String field,
      TypeConstraint.Check check) {
    return values.entrySet().stream()
        .filter(it -> module.variables().containsKey(it.getKey()))
        .map(
            it ->
                check.of(
                    typeOf(module, it.getKey()), it.getValue(), Problem.child(field, it.getKey())))
        .flatMap(List::stream)
        .toList();
  }

  private static TypeConstraint typeOf(ModulePackage module, String variable) {
    return TypeConstraint.parse(requireNonNull(module.variables().get(variable)).type());
  }

  public List<Problem> problems() {
    var inputs = entries(spec.inputs());
    var open = recipeOutputs.terms().inputs();
    var problems = new ArrayList<>(recipeOutputs.keys().problems(spec));
    Sets.difference(inputs.keySet(), Set.copyOf(open))
        .forEach(name -> problems.add(new Problem("spec.inputs." + name, refusal(name))));
    problems.addAll(
        mistyped(Maps.filterKeys(inputs, open::contains), recipeOutputs.module(), "spec.inputs"));
    problems.addAll(new InputsFrom(spec, recipeOutputs.terms()).problems());
    problems.addAll(problemsOfNullsAndSecrets());
    recipeOutputs.offered().stream()
        .filter(it -> variable(it).required() && timesSet(it) == 0 && !recipeOutputs.hasDefault(it))
        .forEach(it -> problems.add(new Problem(fieldFor(it), "is required")));
    ExistingName.in(spec, recipeOutputs.terms())
        .forEach(it -> it.problem().ifPresent(problems::add));
    nameFault().ifPresent(it -> problems.add(new Problem("spec.name", it)));
    return problems;
  }

  private List<Problem> problemsOfNullsAndSecrets() {
    var rules = new SpecRules();
    var terms = recipeOutputs.terms();
    SpecRules.each(
        "spec.nulls",
        spec.nulls(),
        (field, name) ->
            rules
                .refuseIf(!terms.inputs().contains(name), field, refusal(name))
                .refuseIf(timesSet(name) > 1, field, "also has a value; remove one"));
    for (var name : new TreeSet<>(spec.secretInputs().keySet())) {
      var field = Problem.child("spec.secretInputs", name);
      rules
          .refuseIf(
              !terms.secretInputs().contains(name),
              field,
              "Recipe "
                  + spec.recipe()
                  + (terms.secretInputs().isEmpty()
                      ? " takes no input from a Secret"
                      : " does not take it from a Secret"
                          + Spelling.advice(name, terms.secretInputs())))
          .refuseIf(timesSet(name) > 1, field, "is also set in another way; remove one");
    }
    return rules.problems();
  }

  private ModulePackage.Variable variable(String name) {
    return requireNonNull(recipeOutputs.module().variables().get(name));
  }

  private int timesSet(String variable) {
    return Booleans.countTrue(
        entries(spec.inputs()).containsKey(variable),
        spec.inputsFrom().containsKey(variable),
        spec.secretInputs().containsKey(variable),
        spec.nulls().contains(variable));
  }

  private String fieldFor(String variable) {
    if (recipeOutputs.terms().secretInputs().contains(variable)) {
      return Problem.child("spec.secretInputs", variable);
    }
    return recipeOutputs.terms().inputs().contains(variable)
        ? "spec.inputs." + variable
        : InputsFrom.field(variable);
  }

  private String refusal(String name) {
    var open = recipeOutputs.terms().inputs();
    var adoption = recipeOutputs.terms().adoption();
    if (asFound && adoption != null && entries(adoption.values()).containsKey(name)) {
      return "Recipe " + spec.recipe() + " cannot apply it to an adopted resource; remove it";
    }
    if (recipeOutputs.terms().secretInputs().contains(name)) {
      return "Recipe "
          + spec.recipe()
          + " takes it only from a Secret; name one in spec.secretInputs";
    }
    if (recipeOutputs.terms().inputsFrom().containsKey(name)) {
      return "Recipe "
          + spec.recipe()
          + " takes it only from an object; name one in spec.inputsFrom";
    }
    if (open.isEmpty()) {
      return "Recipe " + spec.recipe() + " takes no inputs";
    }
    return recipeOutputs.module().variables().containsKey(name)
        ? "Recipe "
            + spec.recipe()
            + " does not let teams set it; it takes "
            + String.join(", ", open)
        : "Recipe " + spec.recipe() + " has no such input" + Spelling.advice(name, open);
  }

  /**
   * Why {@code spec.name} is refused, if it is. A chosen name needs imports, since some creates,
   * such as a topic's, return the existing resource that has the name.
   */
  private Optional<String> nameFault() {
    var name = spec.name();
    if (name == null) {
      return Optional.empty();
    }
    if (!spec.adopts() && !name.matches(PLAIN_NAME)) {
      return Optional.of(
          "needs spec.adopt, unless it has only letters, digits and ._-, and starts with no sign");
    }
    if (("/" + name + "/").contains("/../")) {
      return Optional.of("cannot have .. between slashes");
    }
    if (recipeOutputs.terms().imports().isEmpty() && spec.stateSecret() == null) {
      return Optional.of(
          "Recipe "
              + spec.recipe()
              + " has no imports, so Chandler cannot see whether a name is someone else's");
    }
    return Optional.of(
            "Recipe "
                + spec.recipe()
                + " takes up to "
                + recipeOutputs.terms().maxNameLength()
                + " characters")
        .filter(_ -> !spec.adopts() && name.length() > recipeOutputs.terms().maxNameLength());
  }

  /**
   * The module's arguments, for a spec that has no problems.
   *
   * @throws Failure if the module needs a network, and the Account has none
   */
  Block arguments(Placement place, Map<String, String> fromObjects, List<Statement> asked) {
    var all = new TreeMap<String, Object>(recipeOutputs.values());
    all.putAll(entries(spec.inputs()));
    all.putAll(fromObjects);
    recipeOutputs
        .given()
        .forEach(
            (name, fact) -> {
              var needed =
                  recipeOutputs.terms().given().containsKey(name)
                      || requireNonNull(recipeOutputs.module().variables().get(name)).required();
              valueOf(fact, place, needed, asked).ifPresent(it -> all.put(name, it));
            });
    var arguments = new TreeMap<String, Object>();
    var terms = recipeOutputs.terms();
    terms.nulls().forEach(it -> arguments.put(it, NULL));
    terms
        .secretValues()
        .forEach(
            (name, it) ->
                arguments.put(
                    name, new SecretReference(it.name(), it.key(), variable(name).ephemeral())));
    all.forEach(
        (name, it) ->
            arguments.put(
                name,
                new Data(
                    typeOf(recipeOutputs.module(), name)
                        .completed(Json.convert(it, Object.class)))));
    spec.nulls().forEach(it -> arguments.put(it, NULL));
    return new Block(arguments);
  }

  private static Optional<?> valueOf(
      RecipeSpec.Fact fact, Placement place, boolean needed, List<Statement> asked) {
    Supplier<Optional<Network>> network =
        () -> needed ? Optional.of(place.network()) : place.account().networkIn(place.region());
    return switch (fact) {
      case Name -> Optional.of(place.name());
      case Tags -> Optional.of(place.tags());
      case Region -> Optional.of(place.region());
      case VpcId -> network.get().map(Network::vpcId);
      case SubnetIds -> network.get().map(Network::subnetIds);
      case ClientSecurityGroupIds -> network.get().map(Network::clientSecurityGroupIds);
      case PermissionsBoundary -> Optional.ofNullable(place.account().permissionsBoundary());
      case PolicyDocuments ->
          Optional.of(
              asked.isEmpty()
                  ? List.of()
                  : List.of(KeptStatements.marked(Statement.document(asked), false)));
    };
  }
}
