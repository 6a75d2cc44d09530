package dev.chandler.aws.links;

import com.google.common.collect.Maps;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.KeyedSpec;
import dev.chandler.aws.Partitions;
import dev.chandler.aws.Statement;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import dev.chandler.core.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A spec's {@code kmsKey}: a Resource that stands for a KMS key. */
public final class TeamKey {
  /** An output of a Resource that adopts a key, with the ARN that the key has. */
  public static final String FOUND = "foundKeyArn";

  static final String STAGE = "key";
  private static final String EVER_USED = "keyResource/";
  private static final String UNKNOWN = "key/known-after-apply";

  /** The part of a Resource's outputs from which its Secret is made. */
  private record Made(Map<String, String> keys, @Nullable Map<String, String> made) {}

  private TeamKey() {}

  public static Optional<Reference> reference(KeyedSpec spec) {
    return Optional.ofNullable(spec.kmsKey())
        .map(it -> new Reference("Resource", it.substring(it.indexOf('/') + 1)));
  }

  /**
   * The spec, with the Resource's ARN as its {@code kmsKeyArn}.
   *
   * @throws Failure if the Resource is not a key
   */
  public static <S extends KeyedSpec> S resolve(S spec, Class<S> type, BlueprintContext context) {
    return reference(spec)
        .map(it -> Map.of("kmsKeyArn", orAsFound(arnOf(it, context.outputsOf(it)), context)))
        .map(it -> Outputs.of(spec).plus(Outputs.of(it)).as(type))
        .orElse(spec);
  }

  /** A plan may come before the key's own adoption, and must not take the key for another one. */
  private static String orAsFound(String arn, BlueprintContext context) {
    return Optional.ofNullable(context.adoptedWith())
        .filter(_ -> arn.endsWith(UNKNOWN) && context.proven().values().isEmpty())
        .map(it -> it.path("kmsKeyArn").textValue())
        .orElse(arn);
  }

  private static String arnOf(Reference key, Outputs outputs) {
    var resource = outputs.as(Made.class);
    var output = resource.keys().get("arn");
    var arn =
        resource.made() == null
            ? expectedArn(outputs)
            : output == null ? null : resource.made().get(output);
    if (output == null || arn == null || !arn.matches(CloudSpec.KMS_KEY)) {
      throw Failure.invalid(
          "spec.kmsKey",
          key + " is not a key: its Secret does not have a KMS key's ARN under arn",
          "Name a Resource whose Recipe makes a key.");
    }
    return arn;
  }

  /** The ARN for a plan or a rendering that comes before the key has been made or adopted. */
  public static String expectedArn(Outputs key) {
    return key.text(FOUND)
        .orElseGet(
            () ->
                placeholder(key.text("region").orElseThrow(), key.text("accountId").orElseThrow()));
  }

  /** Stands for the ARN of a key that has not been made yet. */
  public static String placeholder(String region, String accountId) {
    return "arn:%s:kms:%s:%s:%s".formatted(Partitions.idOf(region), region, accountId, UNKNOWN);
  }

  /** Refuses a resolved key in another region, which no service can use. */
  static void checkRegion(KeyedSpec resolved, String region) {
    if (resolved.kmsKey() != null
        && !String.valueOf(resolved.kmsKeyArn()).contains(":" + region + ":")) {
      throw Failure.invalid(
          "spec.kmsKey",
          reference(resolved).orElseThrow() + " is not in " + region,
          "Name a key in that region.");
    }
  }

  /**
   * The requests to every key that the object has had, since old data stays under old keys.
   *
   * @param save the blueprint's saved values, to which the present key is added
   */
  static List<Request> requests(
      KeyedSpec spec,
      List<Statement> statements,
      BlueprintContext context,
      SortedMap<String, String> save) {
    var present = reference(spec);
    present.ifPresent(it -> save.put(EVER_USED + it.name(), it.name()));
    return Maps.filterKeys(save, it -> it.startsWith(EVER_USED)).values().stream()
        .map(it -> new Reference("Resource", it))
        .map(
            key ->
                Request.of(
                    context.address(),
                    key,
                    statements.isEmpty()
                        ? "stay for as long as it is needed"
                        : "add to the key's policy",
                    !statements.isEmpty() && present.equals(Optional.of(key))
                        ? Request.Bond.PINNED_AND_AWAITED
                        : Request.Bond.PINNED,
                    Terms.forPolicy(null, statements, List.of())))
        .toList();
  }

  /**
   * The blueprint of a server. A server needs nothing in its key's policy, and is replaced if its
   * key changes, so it only has to keep the present key from being destroyed first.
   */
  public static <S extends KeyedSpec> Blueprint forServer(
      S spec, Class<S> type, BlueprintContext context, Function<S, Blueprint> builder) {
    var resolved = resolve(spec, type, context);
    // A plan may come before the key's own adoption, and must not take the key for another one.
    var isUnknown = String.valueOf(resolved.kmsKeyArn()).endsWith(UNKNOWN);
    var blueprint = builder.apply(isUnknown && spec.adopts() ? spec : resolved);
    if (spec.kmsKey() == null) {
      return blueprint;
    }
    checkRegion(resolved, blueprint.known().text("region").orElseThrow());
    var pin = RequestStep.of(requests(spec, List.of(), context, new TreeMap<>()), context);
    return new Blueprint(
        blueprint.save(),
        blueprint.known(),
        Stream.concat(Stream.of(new Stage(STAGE, _ -> pin)), blueprint.stages().stream()).toList(),
        blueprint.binding());
  }
}
