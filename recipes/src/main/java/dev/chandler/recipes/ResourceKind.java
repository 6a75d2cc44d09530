package dev.chandler.recipes;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.ResourceSpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.AccessTarget;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.AwsKind;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.GrantedNames;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.MergedPolicy;
import dev.chandler.aws.links.Service;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.AccessLists;
import dev.chandler.core.Answer;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Json;
import dev.chandler.core.Lineage;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import dev.chandler.core.Stage;
import dev.chandler.core.Step;
import dev.chandler.core.kind.AnswersRequests;
import dev.chandler.core.kind.PinsObjects;
import dev.chandler.core.kind.Sizing;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.Movable;
import dev.chandler.recipes.state.StateAdoption;
import dev.chandler.tofu.Expression;
import dev.chandler.tofu.ModuleCall;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Resource kind: one call of a Recipe's OpenTofu module, whose outputs become the Secret. */
public record ResourceKind(AwsGateways gateways)
    implements AwsKind<ResourceSpec>,
        Movable<ResourceSpec>,
        PinsObjects<ResourceSpec>,
        TemplateInstance<ResourceSpec>,
        AnswersRequests<ResourceSpec>,
        AccessTarget {
  private static final String EVER_HELD = "holds/";

  private record Proven(
      @Nullable String name,
      @Nullable String region,
      @Nullable List<String> holdsData,
      @Nullable Map<String, String> made,
      @Nullable List<RecipeSpec.Lossy> lossy,
      @Nullable List<ExistingName> existingNames) {
    List<ExistingName> names() {
      return requireNonNullElse(existingNames, List.of());
    }
  }

  @Override
  public Reference template(ResourceSpec spec) {
    return new Reference("Recipe", spec.recipe());
  }

  /**
   * Whether the proven resource with this name was created by another Recipe, or in another region.
   */
  @Override
  public boolean describesAnotherResource(
      ResourceSpec spec, @Nullable String region, Outputs proven) {
    var made = proven.as(ResourceOutputs.class);
    return !made.recipe().equals(spec.recipe()) || !made.region().equals(region);
  }

  @Override
  public List<Reference> references(ResourceSpec spec) {
    return Streams.concat(
            Stream.of(CloudAccount.of(spec), template(spec)),
            InputsFrom.references(spec).values().stream(),
            SecretInputs.references(spec),
            StateAdoption.reference(spec).stream())
        .distinct()
        .toList();
  }

  @Override
  public List<Reference> pinned(ResourceSpec spec) {
    return List.of(template(spec));
  }

  @Override
  public String nameScope(JsonNode spec, String namespace) {
    return spec.path("recipe").asText() + "/" + spec.path("region").asText();
  }

  @Override
  public List<Problem> problems(ResourceSpec spec) {
    var rules = new SpecRules(spec);
    InputsFrom.check(rules, spec);
    rules.refuseIf(
        spec.stateSecret() != null && !spec.adopts(), "spec.stateSecret", "needs spec.adopt");
    return rules.problems();
  }

  @Override
  public List<Problem> problems(String name, ResourceSpec spec) {
    return new SpecRules()
        .refuseAll(problems(spec))
        .refuseIf(spec.recipe().isEmpty(), "spec.recipe", "is required")
        .problems();
  }

  /**
   * Withdraws access that the newest Recipe no longer allows, even before the Resource has that
   * revision.
   */
  @Override
  public Outputs narrowed(Outputs proven, Function<Reference, Optional<Outputs>> others) {
    var made = proven.as(ResourceOutputs.class);
    return others
        .apply(new Reference("Recipe", made.recipe()))
        .map(
            it ->
                requireNonNullElse(
                    it.as(RecipeOutputs.class).terms().access(), RecipeSpec.Access.NONE))
        .map(
            newest ->
                AccessLists.narrowed(
                    Json.convert(made.access(), JsonNode.class),
                    Json.convert(newest, JsonNode.class),
                    Set.of("read", "write")))
        .map(access -> proven.plus(Outputs.of(Map.of("access", access))))
        .orElse(proven);
  }

  @Override
  public List<Problem> problemsWith(ResourceSpec spec, Outputs recipe) {
    return new Inputs(spec, recipe.as(RecipeOutputs.class)).problems();
  }

  @Override
  public List<String> builtInTemplates() {
    return BuiltInRecipes.names();
  }

  @Override
  public Optional<Outputs> builtInTemplate(Reference template) {
    return template.kind().equals("Recipe")
        ? BuiltInRecipes.outputs(template.name())
        : Optional.empty();
  }

  @Override
  public boolean exceeds(Outputs proven, Outputs account) {
    var grants = account.as(GrantedNames.class);
    return !proven.is(Outputs.WITHDRAWN)
        && proven.as(Proven.class).names().stream()
            .anyMatch(it -> it.ungranted(grants).isPresent());
  }

  /** Only those of the built-in Recipes, since any other module can make any AWS call. */
  @Override
  public List<IamRequirement> iamRequirements() {
    return BuiltInRecipes.entries().stream()
        .<IamRequirement>map(BuiltInRecipes.Entry::permissions)
        .toList();
  }

  @Override
  public Access access(IdentitySpec.Access entry, Outputs outputs, Lineage identity) {
    return new ResourceAccess(outputs.as(ResourceOutputs.class), entry.level());
  }

  @Override
  public List<Statement> statements(List<Access> all) {
    return Streams.stream(Iterables.filter(all, ResourceAccess.class))
        .flatMap(it -> it.statements().stream())
        .toList();
  }

  @Override
  public boolean needsChange(Request request) {
    return Terms.needChange(request);
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("forceDestroy");
  }

  /** Only the module knows what an input does, so the Guard judges the plan. */
  @Override
  public DataRisks risks() {
    return CommonRisks.REPORTABLE
        .and(Risk.NONE, "stateSecret")
        .and(Risk.DESTROYS, "recipe")
        .and(Risk.KEEPS_LESS, "inputs inputsFrom secretInputs nulls")
        .and(Risk.PERMITS_LOSS, "forceDestroy");
  }

  @Override
  public Sizing<ResourceSpec> sizing() {
    return new ResourceSizing();
  }

  @Override
  public Optional<JsonNode> observe(ResourceSpec spec, BlueprintContext context) {
    var terms = context.outputsOf(template(spec)).as(RecipeOutputs.class).terms();
    return AdoptedKey.observe(
        terms, Placement.lettered(spec, context, gateways, terms.maxNameLength()));
  }

  /** A name that was once granted is left to the module's step, which withdraws what it gave. */
  @Override
  public Blueprint blueprint(ResourceSpec spec, BlueprintContext context) {
    var blueprint = removalBlueprint(spec, context);
    var inForce = context.proven().as(Proven.class).names();
    for (var name : blueprint.known().as(Proven.class).names()) {
      var refusal = name.ungranted(grants(spec, context)).filter(_ -> !inForce.contains(name));
      if (refusal.isPresent()) {
        throw refusal.get();
      }
    }
    return blueprint;
  }

  private static GrantedNames grants(ResourceSpec spec, BlueprintContext context) {
    return context.outputsOf(CloudAccount.of(spec)).as(GrantedNames.class);
  }

  /** The whole blueprint, whatever names the Account grants, since a removal needs no grant. */
  @Override
  public Blueprint removalBlueprint(ResourceSpec spec, BlueprintContext context) {
    var offered = context.outputsOf(template(spec)).as(RecipeOutputs.class);
    var inputs =
        new Inputs(spec, offered, AsFound.applies(spec, offered.terms(), context.proven()));
    Problem.refuseAny(inputs.problems());
    var recipeOutputs = inputs.recipeOutputs();
    var asFound = AsFound.of(inputs);
    var terms = recipeOutputs.terms();
    var place = Placement.lettered(spec, context, gateways, terms.maxNameLength());
    var proven = context.proven().as(Proven.class);
    var stays = place.name().equals(proven.name()) && place.region().equals(proven.region());

    // A revision that drops a resource drops it from holdsData too, so the previous revision's
    // list still counts.
    var precious =
        Stream.concat(recipeOutputs.holdsData().stream(), heldBefore(proven, context).stream())
            .collect(toSet());
    var module = recipeOutputs.module();
    var inputsFrom = new InputsFrom(spec, terms);
    var policy =
        MergedPolicy.of(
            Service.KMS, List.of(), context, it -> objection(it, terms, asFound, context));
    var secrets = SecretInputs.of(spec, context);
    var providers = new ModuleProviders(place.account(), place.region(), terms.aliases());
    var call =
        new ModuleCall(
            asFound.filesOf(module),
            module.path(),
            Set.copyOf(module.types()),
            inputs
                .arguments(place, inputsFrom.values(place, context), policy.statements())
                .plus(secrets.arguments(module)),
            precious,
            providers.neededBy(module),
            Set.copyOf(module.provisioned()));
    var stack = stack(terms, asFound, place, call, stays);
    var known =
        new ResourceOutputs(
            place.name(),
            place.region(),
            spec.recipe(),
            recipeOutputs.revision(),
            requireNonNullElse(terms.type(), spec.recipe()),
            terms.outputs(),
            requireNonNullElse(terms.access(), RecipeSpec.Access.NONE),
            // A revision that is only reported has dropped nothing yet.
            ReportableSpec.reports(spec)
                ? precious.stream().sorted().toList()
                : recipeOutputs.holdsData(),
            proven.made());
    var save = new TreeMap<>(place.save());
    recipeOutputs.holdsData().forEach(it -> save.put(EVER_HELD + it, ""));
    var lossy =
        Stream.concat(
                terms.lossy().stream(),
                requireNonNullElse(proven.lossy(), List.<RecipeSpec.Lossy>of()).stream())
            .toList();
    var adoption = StateAdoption.of(spec, recipeOutputs.given(), place, context);
    var bound = adoption.filter(_ -> ReportableSpec.reports(spec)).map(StateAdoption::boundNames);
    var step =
        new ModuleStep(
            gateways,
            stack,
            call,
            providers,
            secrets,
            Boolean.TRUE.equals(spec.forceDestroy()),
            lossy,
            asFound,
            adoption.orElse(null));
    var names = ExistingName.in(spec, terms);
    var lookups = new ModuleLookups(place, stack.provider());
    return new Blueprint(
        save,
        place
            .outputs()
            .plus(Outputs.of(known))
            .plus(AdoptedKey.outputs(context))
            .plus(bound.orElse(Outputs.NONE))
            .plus(Outputs.of(Map.of("lossy", terms.lossy())))
            .plus(inputs.asFound() ? Outputs.of(Map.of(AsFound.OUTPUT, true)) : Outputs.NONE)
            .plus(names.isEmpty() ? Outputs.NONE : Outputs.of(Map.of("existingNames", names)))
            .plus(policy.answers(context, _ -> true)),
        stages(
            names.isEmpty()
                ? step
                : new ExistingNamesStep(
                    step, names, lookups, grants(spec, context), proven.names()),
            inputsFrom,
            place,
            context),
        outputs ->
            Optional.of(
                recipeOutputs.keys().bind(spec, outputs.as(ResourceOutputs.class).files())));
  }

  /**
   * The resources that held data in the last proven revision. If the resources have vanished,
   * nothing is proven any more, so everything that any revision listed counts.
   */
  private static List<String> heldBefore(Proven proven, BlueprintContext context) {
    return proven.holdsData() != null
        ? proven.holdsData()
        : context.saved().keySet().stream()
            .filter(it -> it.startsWith(EVER_HELD))
            .map(it -> it.substring(EVER_HELD.length()))
            .toList();
  }

  private static List<Stage> stages(
      Step module, InputsFrom inputsFrom, Placement place, BlueprintContext context) {
    var stages = Lists.newArrayList(new Stage("module", _ -> module));
    if (module instanceof ExistingNamesStep) {
      stages.add(ExistingNamesStep.VERDICT);
    }
    var pins = inputsFrom.pins(context.address());
    if (!pins.isEmpty()) {
      stages.addFirst(new Stage("inputs", _ -> RequestStep.of(pins, context)));
    }
    if (inputsFrom.asksForStatements()) {
      stages.add(
          new Stage(
              "owners",
              it -> inputsFrom.asking(it.as(ResourceOutputs.class), place, context),
              true));
    }
    return stages;
  }

  /** Only the module writes its resources, so statements can reach them only through a variable. */
  private static Optional<Answer> objection(
      Terms asked, RecipeSpec terms, AsFound asFound, BlueprintContext context) {
    if (!asked.statements().isEmpty() && asFound.keepsPolicy()) {
      return Optional.of(
          new Answer(
              context.address().describe() + " was adopted, and keeps the policy that it had",
              "Add what is needed to that policy in AWS, and name the resource by its ARN."));
    }
    return Optional.of(
            new Answer(
                "The Recipe of "
                    + context.address().describe()
                    + " takes no statements for its policy",
                "Ask the Recipe's owner to list PolicyDocuments in its spec.given."))
        .filter(
            _ ->
                !asked.statements().isEmpty()
                    && !terms.given().containsValue(RecipeSpec.Fact.PolicyDocuments));
  }

  private static Stack stack(
      RecipeSpec terms, AsFound asFound, Placement place, ModuleCall call, boolean stays) {
    var provider = place.account().providerForModules(place.region());
    var lookups = new ModuleLookups(place, provider);
    var found =
        terms.imports().stream()
            .map(
                it -> {
                  var type = ModuleCall.typeOf(it.to());
                  var resource =
                      Resource.inModule(it.to(), lookups.of(type, it.id(), place.name(), stays));
                  return Boolean.TRUE.equals(it.unprotect())
                      ? resource.holding(new Unprotection(place, type))
                      : resource;
                })
            .toList();
    return new Stack(
        provider,
        Stream.concat(found.stream(), asFound.settings(lookups)).toList(),
        Map.of(ResourceOutputs.MADE, asText(terms.outputs().values())),
        Set.of(),
        call);
  }

  /**
   * An expression that turns the module's outputs into strings, by output name. Lists and maps
   * become JSON.
   */
  private static Expression asText(Collection<String> outputs) {
    var pairs =
        outputs.stream()
            .distinct()
            .sorted()
            .map(it -> Json.write(it) + " = " + ModuleCall.PREFIX + it)
            .collect(joining(", "));
    return new Expression(
        "{ for name, value in { "
            + pairs
            + " } : name => try(tostring(value), jsonencode(value)) if value != null }");
  }
}
