package dev.chandler.aws;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.chandler.core.Failure;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds resources that an OpenTofu module created but that are not in its state, as happens when a
 * run is killed. A resource with no name, such as a KMS key, can be found only by its owner tag.
 */
record LeftoverSearch(Stack stack, StepContext context, AwsRules rules) {
  /** How many unknown resources are read. Each read costs an OpenTofu run. */
  private static final int MOST_LOOKED_AT = 10;

  private record Found(String type, String id, JsonNode attributes) {}

  CloudRules.Leftovers find(List<ResourceChange> state, Supplier<List<ResourceChange>> creates) {
    var known =
        state.stream()
            .flatMap(
                it ->
                    Stream.of("arn", "id")
                        .map(name -> it.before().path(name).asText("").replaceFirst(":\\*$", "")))
            .collect(toSet());
    var unknown =
        new OwnerSearch(rules.gateways().aws(), CloudAccount.connectionOf(stack.provider()))
            .of(context.ledger().address()).stream()
                .filter(
                    it ->
                        !known.contains(it.replaceFirst(":\\*$", ""))
                            && !known.contains(lastPart(it)))
                .limit(MOST_LOOKED_AT)
                .toList();
    var imports = new TreeMap<String, String>();
    var others = new ArrayList<String>();
    var planned = Suppliers.memoize(creates::get);
    for (var arn : unknown) {
      var types = stack.types().stream().filter(it -> mayBe(it, arn)).sorted().toList();
      // Skip a resource that the Recipe's imports will find by name.
      if (stack.resources().stream()
          .anyMatch(
              it ->
                  types.contains(it.type())
                      && it.lookup() != null
                      && state.stream().noneMatch(each -> each.address().equals(it.address()))
                      && requireNonNull(it.lookup()).importId().contains(lastPart(arn)))) {
        continue;
      }
      var found = types.stream().flatMap(type -> read(type, arn).stream()).findFirst();
      var address =
          found.flatMap(it -> bestFit(it, requireNonNull(planned.get()), imports.keySet()));
      if (address.isPresent()) {
        imports.put(address.get(), found.get().id());
      } else if (found.isPresent() || (types.isEmpty() && !arn.contains(":kms:"))) {
        others.add(arn);
      }
    }
    return new CloudRules.Leftovers(imports, others);
  }

  /**
   * Reads the resource as this type. Also empty for a resource that is being deleted, which the
   * tagging API goes on listing.
   */
  private Optional<Found> read(String type, String arn) {
    for (var id : List.of(lastPart(arn), arn)) {
      try {
        var found =
            rules
                .gateways()
                .resources()
                .find(stack.provider(), type, id, rules)
                .filter(it -> Tags.in(it, Tags.OWNER).isPresent());
        if (found.isPresent()) {
          return found.map(it -> new Found(type, id, it));
        }
      } catch (Failure notItsForm) {
        if (notItsForm.isTemporary()) {
          throw notItsForm;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * The address of a planned create that matches the found resource in every string that the plan
   * knows, such as a name or a description.
   */
  private static Optional<String> bestFit(
      Found found, List<ResourceChange> creates, Set<String> taken) {
    return creates.stream()
        .filter(it -> it.type().equals(found.type()) && !taken.contains(it.address()))
        .filter(
            it ->
                it.after()
                    .propertyStream()
                    .filter(
                        field ->
                            field.getValue().isTextual()
                                && !field.getValue().asText().strip().startsWith("{")
                                && !found.attributes().path(field.getKey()).asText("").isEmpty())
                    .allMatch(
                        field -> field.getValue().equals(found.attributes().path(field.getKey()))))
        .map(ResourceChange::address)
        .findFirst();
  }

  /**
   * Whether an ARN may be of this type, because the type's name ends with the ARN's resource type,
   * as with {@code aws_kms_key} and {@code key/…}.
   */
  private static boolean mayBe(String type, String arn) {
    var parts = Splitter.on(':').limit(6).splitToList(arn);
    var words =
        Splitter.on(CharMatcher.anyOf("/:")).omitEmptyStrings().splitToList(parts.getLast());
    var squeezed = type.replace("_", "");
    return type.startsWith("aws_")
        && (words.size() > 1
            ? squeezed.endsWith(Ascii.toLowerCase(words.getFirst()).replace("-", ""))
            : type.matches("aws_" + Pattern.quote(parts.get(2)) + "_(bucket|queue|topic)"));
  }

  private static String lastPart(String arn) {
    return Splitter.on(':')
        .limit(6)
        .splitToList(arn)
        .getLast()
        .replaceFirst("^[\\w-]+[:/]", "")
        .replaceFirst(":\\*$", "");
  }
}
