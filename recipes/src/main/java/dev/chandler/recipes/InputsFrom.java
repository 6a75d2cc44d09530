package dev.chandler.recipes;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.chandler.api.Api;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.PolicyStatement;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.ResourceSpec;
import dev.chandler.aws.Placement;
import dev.chandler.aws.RefusalStep;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.Service;
import dev.chandler.aws.links.TeamKey;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.Address;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import dev.chandler.core.Step;
import dev.chandler.manifests.schema.Spelling;
import dev.chandler.manifests.secret.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A Resource's {@code inputsFrom}, on the terms of its Recipe. */
record InputsFrom(ResourceSpec spec, RecipeSpec terms) {

  /** The kinds that can fill a variable, each with the keys that the variable's value may use. */
  static final Map<String, List<String>> KEYS =
      ImmutableMap.of(
          "Bucket", List.of("arn", "name", "region"),
          "Queue", List.of("arn", "name", "region", "url"),
          "Topic", List.of("arn", "name", "region"),
          "Identity", List.of("arn", "name", "region"),
          "Resource", List.of());

  /** The object that an entry names. Empty if the entry is not {@code kind/name}. */
  static Optional<Reference> parse(String entry) {
    var parts = Splitter.on('/').splitToList(entry);
    return KEYS.keySet().stream()
        .filter(it -> parts.size() == 2 && it.equalsIgnoreCase(parts.getFirst()))
        .filter(_ -> parts.getLast().matches(Api.OBJECT_NAME))
        .findFirst()
        .map(it -> new Reference(it, parts.getLast()));
  }

  /** The objects that a spec names, by variable. */
  static SortedMap<String, Reference> references(ResourceSpec spec) {
    var references = new TreeMap<String, Reference>();
    spec.inputsFrom()
        .forEach((variable, entry) -> parse(entry).ifPresent(it -> references.put(variable, it)));
    return references;
  }

  static String field(String variable) {
    return Problem.child("spec.inputsFrom", variable);
  }

  /** The problems that need no Recipe to be seen. */
  static void check(SpecRules rules, ResourceSpec spec) {
    new TreeMap<>(spec.inputsFrom())
        .forEach(
            (variable, entry) ->
                rules
                    .refuseIf(
                        parse(entry).isEmpty(),
                        field(variable),
                        "must name an object of this namespace as kind/name, such as bucket/assets. The kinds are "
                            + Ascii.toLowerCase(String.join(", ", KEYS.keySet())))
                    .refuseIf(
                        Inputs.entries(spec.inputs()).containsKey(variable),
                        field(variable),
                        "is also in spec.inputs; remove one"));
  }

  List<Problem> problems() {
    var rules = new SpecRules();
    var offered = terms.inputsFrom();
    references(spec)
        .forEach(
            (variable, target) -> {
              var offer = offered.get(variable);
              if (offer == null) {
                rules.refuse(
                    field(variable),
                    "Recipe "
                        + spec.recipe()
                        + (offered.isEmpty()
                            ? " takes no input from an object"
                            : " does not take it from an object"
                                + Spelling.advice(variable, new TreeSet<>(offered.keySet()))));
              } else if (!offer.kinds().contains(target.kind())) {
                rules.refuse(
                    field(variable),
                    "Recipe "
                        + spec.recipe()
                        + " takes a "
                        + String.join(" or ", offer.kinds())
                        + " here, and not a "
                        + target.kind());
              }
            });
    return rules.problems();
  }

  private RecipeSpec.InputFrom offer(String variable) {
    return requireNonNull(terms.inputsFrom().get(variable));
  }

  /**
   * The variables' values, for a spec that has no problems.
   *
   * @throws Failure if an object is not one that the Recipe takes
   */
  Map<String, String> values(Placement place, BlueprintContext context) {
    var values = new TreeMap<String, String>();
    references(spec)
        .forEach(
            (variable, target) -> {
              var outputs = context.outputsOf(target);
              place.checkSameAccount(field(variable), target, outputs);
              var keys = keysOf(variable, target, outputs);
              Template.fault(offer(variable).value(), keys.keySet())
                  .ifPresent(
                      why -> {
                        throw Failure.invalid(
                            field(variable), "in " + target + ", " + why, "Name another.");
                      });
              values.put(variable, Template.fill(offer(variable).value(), keys));
            });
    return values;
  }

  private Map<String, String> keysOf(String variable, Reference target, Outputs outputs) {
    var keys = new HashMap<String, String>();
    outputs.text("roleArn").ifPresent(it -> keys.put("arn", it));
    Stream.of("arn", "name", "region", "url")
        .forEach(key -> outputs.text(key).ifPresent(it -> keys.put(key, it)));
    if (target.kind().equals("Resource")) {
      var resource = outputs.as(ResourceOutputs.class);
      var recipes = offer(variable).recipes();
      // Another Recipe's output could repeat a team's input, and so name anything.
      if (!recipes.contains(resource.recipe())) {
        throw Failure.invalid(
            field(variable),
            target
                + " is made from Recipe "
                + resource.recipe()
                + ", and this takes only "
                + String.join(" or ", recipes),
            "Name another.");
      }
      keys.putAll(resource.presentFiles());
      if (resource.made() == null && resource.type().equals("kms")) {
        // A plan may come before the key has been made, and the provider checks the form of an ARN.
        keys.replace("arn", TeamKey.expectedArn(outputs));
      }
    }
    return keys;
  }

  /** The requests that keep each object from being destroyed before this Resource. */
  List<Request> pins(Address self) {
    return references(spec).values().stream()
        .distinct()
        .map(
            it ->
                Request.of(
                    self, it, "stay for as long as it is needed", Request.Bond.PINNED, Terms.NONE))
        .toList();
  }

  boolean asksForStatements() {
    return references(spec).keySet().stream().anyMatch(it -> !offer(it).statements().isEmpty());
  }

  /**
   * The step that asks each object for the Recipe's statements, once the module has its outputs.
   */
  Step asking(ResourceOutputs own, Placement place, BlueprintContext context) {
    var keys = own.presentFiles();
    var requests = new ArrayList<Request>();
    for (var entry : references(spec).entrySet()) {
      var target = entry.getValue();
      var service = Service.ofKind(target.kind()).orElse(null);
      var arn = context.outputsOf(target).text("arn").orElse("*");
      var statements = new ArrayList<Statement>();
      var forKey = new ArrayList<Statement>();
      for (var written : offer(entry.getKey()).statements()) {
        if (service != null && service.has(written.actions().getFirst())) {
          var unfit = unfitKey(written, keys);
          if (unfit.isPresent()) {
            return new RefusalStep(
                Reason.LinkRefused,
                "The key "
                    + unfit.get()
                    + " is empty or has *, ? or $ in it, which would widen the policy of "
                    + target,
                "Fix spec.inputs, or the Recipe.");
          }
          statements.addAll(service.render(filled(written, keys), arn, place.account()));
          forKey.addAll(service.forKey(filled(written, keys), arn, place.account()));
        }
      }
      if (!statements.isEmpty()) {
        requests.add(
            Request.of(
                context.address(),
                target,
                "add the Recipe's statements to its policy",
                Request.Bond.PINNED_AND_AWAITED,
                Terms.forPolicy(null, statements, forKey)));
      }
    }
    return RequestStep.of(requests, context);
  }

  private static Optional<String> unfitKey(PolicyStatement written, Map<String, String> keys) {
    return written.conditions().stream()
        .flatMap(it -> it.values().stream())
        .flatMap(Template::keys)
        .filter(
            it ->
                keys.getOrDefault(it, "").isEmpty()
                    || CharMatcher.anyOf("*?$").matchesAnyOf(keys.getOrDefault(it, "")))
        .findFirst();
  }

  private static PolicyStatement filled(PolicyStatement written, Map<String, String> keys) {
    var conditions =
        written.conditions().stream()
            .map(
                it ->
                    new IdentitySpec.Condition(
                        it.test(),
                        it.key(),
                        it.values().stream().map(value -> Template.fill(value, keys)).toList()))
            .toList();
    return new PolicyStatement(
        written.effect(), written.principals(), written.actions(), written.prefix(), conditions);
  }
}
