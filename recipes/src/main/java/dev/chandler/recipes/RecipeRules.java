package dev.chandler.recipes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.RecipeSpec;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
import dev.chandler.aws.Tags;
import dev.chandler.aws.links.PolicyRules;
import dev.chandler.aws.links.Service;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.manifests.schema.Spelling;
import dev.chandler.manifests.secret.SecretKeys;
import dev.chandler.manifests.secret.Template;
import dev.chandler.tofu.ModuleCall;
import dev.chandler.tofu.source.ModulePackage;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import software.amazon.awssdk.regions.Region;

/** Checks a Recipe's spec, on its own and against its OpenTofu module. */
public final class RecipeRules {
  static final Set<RecipeSpec.Fact> ALWAYS_GIVEN =
      Set.of(RecipeSpec.Fact.Name, RecipeSpec.Fact.Tags, RecipeSpec.Fact.Region);

  /** The keys that Chandler puts in every Resource's Secret. */
  public static final List<String> OWN_KEYS = List.of("type", "provider", "aws_region");

  private static final List<String> IMPORT_KEYS =
      List.of("name", "region", "accountId", "partition");

  private RecipeRules() {}

  /** The keys of the Secret of a Resource that has this Recipe. */
  public static SecretKeys keys(RecipeSpec spec) {
    return new SecretKeys(
        Stream.concat(OWN_KEYS.stream(), spec.outputs().keySet().stream()).toList());
  }

  static List<Problem> problems(RecipeSpec spec) {
    var rules = new SpecRules();
    SourceRules.check(rules, spec.module());
    new TreeSet<>(spec.outputs().keySet())
        .forEach(
            key -> {
              rules.refuseIf(
                  !key.matches(SecretKeys.KEY),
                  "spec.outputs." + key,
                  "a Secret's key has up to 253 letters, digits and ._-");
              rules.refuseIf(
                  OWN_KEYS.contains(key),
                  "spec.outputs." + key,
                  "is one of Chandler's own keys; choose another");
            });
    Stream.ofNullable(spec.values())
        .flatMap(JsonNode::propertyStream)
        .forEach(
            it ->
                rules.refuseIf(
                    it.getValue().isNull(),
                    "spec.values." + it.getKey(),
                    "is null, which kubectl apply may drop; list the variable in spec.nulls"));
    SpecRules.each("spec.imports", spec.imports(), (field, it) -> checkImport(rules, field, it));
    new TreeMap<>(spec.existing())
        .forEach(
            (variable, it) -> {
              var field = Problem.child("spec.existing", variable);
              checkImportId(rules, field, it.id());
              rules
                  .refuseIf(
                      !spec.inputs().contains(variable),
                      field,
                      "must also be listed in spec.inputs")
                  .refuseIf(
                      spec.secretInputs().contains(variable),
                      field,
                      "cannot be in spec.secretInputs, since Chandler must check its value");
            });
    var access = requireNonNullElse(spec.access(), RecipeSpec.Access.NONE);
    SpecRules.each(
        "spec.access.read",
        access.read(),
        (field, it) -> checkStatement(rules, field, it, keys(spec)));
    SpecRules.each(
        "spec.access.write",
        access.write(),
        (field, it) -> checkStatement(rules, field, it, keys(spec)));
    new TreeMap<>(spec.inputsFrom())
        .forEach(
            (variable, it) -> checkInputFrom(rules, InputsFrom.field(variable), it, keys(spec)));
    return rules.problems();
  }

  private static void checkInputFrom(
      SpecRules rules, String field, RecipeSpec.InputFrom offer, SecretKeys keys) {
    rules
        .requireEach(
            field + ".kinds",
            offer.kinds(),
            InputsFrom.KEYS::containsKey,
            "must be one of " + String.join(", ", InputsFrom.KEYS.keySet()))
        .refuseIf(
            offer.kinds().contains("Resource") == offer.recipes().isEmpty(),
            field + ".recipes",
            "is required for the kind Resource, and only for that");
    offer.kinds().stream()
        .map(it -> InputsFrom.KEYS.getOrDefault(it, List.of()))
        .filter(it -> !it.isEmpty())
        .min(Comparator.comparingInt(List::size))
        .ifPresent(it -> checkTemplate(rules, field + ".value", offer.value(), it));
    SpecRules.each(
        field + ".statements",
        offer.statements(),
        (at, statement) -> {
          offer.kinds().stream()
              .flatMap(it -> Service.ofKind(it).stream())
              .filter(it -> statement.actions().stream().anyMatch(it::has))
              .findFirst()
              .ifPresentOrElse(
                  it -> PolicyRules.checkStatement(rules, at, statement, it),
                  () ->
                      rules.refuse(
                          at + ".actions",
                          "must be actions of one of the kinds: s3 for a Bucket, sqs for a Queue, sns for a Topic, or kms for a Resource"));
          rules.refuseIf(
              statement.effect() == IdentitySpec.Effect.Allow
                  && statement.principals().contains("*"),
              at + ".principals",
              "cannot make another object public");
          checkConditions(rules, at, statement.conditions(), keys);
        });
  }

  static void checkImport(SpecRules rules, String field, RecipeSpec.Import found) {
    checkImportId(rules, field, found.id());
    rules.refuseIf(
        Boolean.TRUE.equals(found.unprotect())
            && !Unprotection.TYPES.contains(ModuleCall.typeOf(found.to())),
        field + ".unprotect",
        "works only for " + String.join(" and ", Unprotection.TYPES));
  }

  private static void checkImportId(SpecRules rules, String field, String id) {
    checkTemplate(rules, field + ".id", id, IMPORT_KEYS);
    rules.refuseIf(
        !id.matches("[\\w{][^$%]*") || !id.matches(".*\\{\\{\\s*name\\b.*"),
        field + ".id",
        "must have {{ name }} in it, start with no sign, and have no $ or %");
  }

  private static void checkStatement(
      SpecRules rules, String field, IdentitySpec.InlineStatement statement, SecretKeys keys) {
    rules.requireEach(
        field + ".actions",
        statement.actions(),
        it -> it.matches(Statement.ACTION),
        "is not an action, such as dynamodb:GetItem");
    SpecRules.each(
        field + ".resources",
        statement.resources(),
        (at, it) -> {
          checkTemplate(rules, at, it, keys.names());
          rules.refuseIf(
              !it.matches("\\*|(arn:|\\{\\{).+"),
              at,
              "must be *, an ARN, or a key that holds one: {{ arn }}");
        });
    checkConditions(rules, field, statement.conditions(), keys);
  }

  private static void checkConditions(
      SpecRules rules, String field, List<IdentitySpec.Condition> conditions, SecretKeys keys) {
    SpecRules.each(
        field + ".conditions",
        conditions,
        (at, condition) ->
            SpecRules.each(
                at + ".values",
                condition.values(),
                (value, it) -> checkTemplate(rules, value, it, keys.names())));
  }

  private static void checkTemplate(
      SpecRules rules, String field, String template, List<String> keys) {
    Template.fault(template, keys).ifPresent(why -> rules.refuse(field, why));
  }

  /** The places where a spec does not match its module. */
  public static List<Problem> against(RecipeSpec spec, ModulePackage module) {
    var rules = new SpecRules();
    checkVariables(rules, RecipeOutputs.of(spec, module));
    ModuleProviders.check(rules, spec, module);
    AsFound.check(rules, RecipeOutputs.of(spec, module));
    new TreeMap<>(spec.outputs())
        .forEach(
            (key, output) ->
                require(rules, "spec.outputs." + key, "output", output, module.outputs()));
    var holders =
        Stream.concat(
                module.resources().stream(), module.resources().stream().map(ModuleCall::typeOf))
            .toList();
    SpecRules.each(
        "spec.holdsData",
        requireNonNullElse(spec.holdsData(), List.of()),
        (field, it) -> require(rules, field, "resource", it, holders));
    SpecRules.each(
        "spec.lossy",
        spec.lossy(),
        (field, it) -> require(rules, field + ".resource", "resource", it.resource(), holders));
    SpecRules.each(
        "spec.imports",
        spec.imports(),
        (field, it) ->
            require(
                rules,
                field + ".to",
                "resource",
                ModuleCall.withoutIndexes(it.to()),
                module.resources()));
    rules.refuseIf(
        !spec.imports().isEmpty()
            && !RecipeOutputs.of(spec, module).given().containsValue(RecipeSpec.Fact.Name),
        "spec.imports",
        "needs the module to be given its name; name the variable in spec.given");
    return rules.problems();
  }

  private static void checkVariables(SpecRules rules, RecipeOutputs recipeOutputs) {
    var variables = recipeOutputs.module().variables();
    var given = recipeOutputs.given();
    var terms = recipeOutputs.terms();
    var values = recipeOutputs.values();
    BiConsumer<String, String> settable =
        (field, name) -> {
          require(rules, field, "variable", name, variables.keySet());
          rules.refuseIf(
              given.containsKey(name),
              field,
              "Chandler gives " + name + " the Resource's " + given.get(name) + "; see spec.given");
        };
    SpecRules.each("spec.inputs", recipeOutputs.terms().inputs(), settable);
    var fromObjects = new TreeSet<>(recipeOutputs.terms().inputsFrom().keySet());
    fromObjects.forEach(name -> settable.accept(InputsFrom.field(name), name));
    rules.refuseAll(
        Inputs.mistyped(
            Maps.toMap(fromObjects, _ -> sample(RecipeSpec.Fact.Name)),
            recipeOutputs.module(),
            "spec.inputsFrom"));
    values.keySet().forEach(name -> settable.accept("spec.values." + name, name));
    SpecRules.each("spec.nulls", terms.nulls(), settable);
    SpecRules.each("spec.secretInputs", terms.secretInputs(), settable);
    new TreeSet<>(terms.secretValues().keySet())
        .forEach(name -> settable.accept("spec.secretValues." + name, name));
    Stream.of(terms.secretInputs(), terms.secretValues().keySet())
        .flatMap(Collection::stream)
        .distinct()
        .forEach(
            name ->
                rules.refuseAll(
                    Inputs.mistyped(
                        Map.of(name, sample(RecipeSpec.Fact.Name)),
                        recipeOutputs.module(),
                        terms.secretInputs().contains(name)
                            ? "spec.secretInputs"
                            : "spec.secretValues")));
    rules.requireEach(
        "spec.nulls",
        terms.nulls(),
        it -> !values.containsKey(it) && !terms.secretValues().containsKey(it),
        "also has a value; remove one");
    new TreeSet<>(terms.secretValues().keySet())
        .forEach(
            name ->
                rules.refuseIf(
                    values.containsKey(name),
                    "spec.secretValues." + name,
                    "is also in spec.values; remove one"));
    rules.refuseAll(Inputs.mistyped(values, recipeOutputs.module(), "spec.values"));
    rules.refuseAll(
        Inputs.mistyped(
            Maps.transformValues(given, RecipeRules::sample),
            recipeOutputs.module(),
            "spec.given"));
    new TreeSet<>(recipeOutputs.terms().given().keySet())
        .forEach(
            name -> require(rules, "spec.given." + name, "variable", name, variables.keySet()));
    new TreeMap<>(variables)
        .forEach(
            (name, variable) ->
                rules.refuseIf(
                    variable.required()
                        && !recipeOutputs.hasDefault(name)
                        && !given.containsKey(name)
                        && !recipeOutputs.offered().contains(name),
                    "spec.values",
                    "the module's variable \""
                        + name
                        + "\" has no default; give it a value, or list it in spec.inputs"));
  }

  /** Whether the module has this variable, with a type that can hold the fact. */
  static boolean takes(ModulePackage module, String variable, RecipeSpec.Fact fact) {
    return module.variables().containsKey(variable)
        && Inputs.mistyped(Map.of(variable, sample(fact)), module, "").isEmpty();
  }

  private static JsonNode sample(RecipeSpec.Fact fact) {
    return Json.read(
        switch (fact) {
          case Tags -> "{\"a\": \"b\"}";
          case SubnetIds, ClientSecurityGroupIds, PolicyDocuments -> "[\"a\"]";
          case Name, Region, VpcId, PermissionsBoundary -> "\"a\"";
        });
  }

  static void require(
      SpecRules rules, String field, String what, String name, Collection<String> known) {
    rules.refuseIf(
        !known.contains(name),
        field,
        "the module has no "
            + what
            + " \""
            + name
            + "\""
            + (known.isEmpty() ? "" : Spelling.advice(name, known)));
  }
}
