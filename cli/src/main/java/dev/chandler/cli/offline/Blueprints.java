package dev.chandler.cli.offline;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.cli.input.Input;
import dev.chandler.cli.input.InputError;
import dev.chandler.cli.input.Manifest;
import dev.chandler.core.Address;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The blueprints of a set of manifests, from the files alone. */
public final class Blueprints {
  /** What only a cluster could tell. */
  public record Assumed(
      String installation, String namespace, String region, String accountId, String principal) {}

  private final List<Manifest> manifests;
  private final Assumed assumed;
  private final Consumer<String> notes;
  private final Map<List<String>, Manifest> declared = new HashMap<>();

  public Blueprints(List<Manifest> manifests, Assumed assumed, Consumer<String> notes) {
    this.manifests = manifests;
    this.assumed = assumed;
    this.notes = notes;
    manifests.forEach(
        each ->
            each.kindType()
                .ifPresent(
                    type ->
                        declared.put(
                            List.of(type.name(), namespace(each, type), each.name()), each)));
  }

  /** Each object's OpenTofu stack, by a name for its folder. */
  public Map<String, Stack> stacks() {
    var stacks = new TreeMap<String, Stack>();
    var errors = new ArrayList<InputError>();
    for (var manifest : manifests) {
      try {
        manifest.kindType().ifPresent(type -> addStacks(manifest, type, stacks));
      } catch (Failure failure) {
        errors.add(manifest.document().error("", failure.advice()));
      }
    }
    if (!errors.isEmpty()) {
      throw Input.failure(errors);
    }
    return stacks;
  }

  private <S> void addStacks(Manifest manifest, KindType<S, ?> type, Map<String, Stack> stacks) {
    var namespace = namespace(manifest, type);
    var blueprint = blueprint(type, manifest.spec(type), namespace, manifest.name());
    for (var stage : blueprint.stages()) {
      if (stage.step().apply(blueprint.known()) instanceof StackStep step) {
        stacks.put(
            String.join(".", namespace, type.name().toLowerCase(Locale.ROOT), manifest.name()),
            step.stack());
      }
    }
  }

  private <S> Blueprint blueprint(KindType<S, ?> type, S spec, String namespace, String name) {
    var references =
        Maps.toMap(
            type.logic().references(spec),
            each -> outputs(KindType.named(each.kind()).orElseThrow(), namespace, each.name()));
    var account =
        spec instanceof CloudSpec cloud
            ? requireNonNull(references.get(CloudAccount.of(cloud)))
                .as(CloudAccount.class)
                .accountId()
            : "";
    var address = new Address(assumed.installation(), account, namespace, type.name(), name);
    return type.logic()
        .blueprint(spec, new Context(address, 1, references, Map.of(), Outputs.NONE));
  }

  private <S> Outputs outputs(KindType<S, ?> type, String referrer, String name) {
    var namespace = type.isCloud() ? referrer : "";
    var manifest = declared.get(List.of(type.name(), namespace, name));
    if (manifest == null && type.isCloud()) {
      notes.accept(
          "note: "
              + type.name()
              + " "
              + namespace
              + "/"
              + name
              + " is not in the files; taking it to have an empty spec");
    }
    var spec =
        manifest != null
            ? manifest.spec(type)
            : Json.convert(
                type.isCloud() ? Map.of() : Map.of("region", assumed.region()), type.specType());
    var known = blueprint(type, spec, namespace, name).known();
    if (!(spec instanceof AccountSpec account)) {
      return known;
    }
    var role = Optional.ofNullable(account.roleArn());
    var accountId =
        role.map(arn -> Splitter.on(':').splitToList(arn).get(4)).orElse(assumed.accountId());
    return known.plus(
        new Outputs(Map.of("accountId", accountId, "principal", role.orElse(assumed.principal()))));
  }

  private String namespace(Manifest manifest, KindType<?, ?> type) {
    return type.isCloud() ? manifest.namespace().orElse(assumed.namespace()) : "";
  }
}
