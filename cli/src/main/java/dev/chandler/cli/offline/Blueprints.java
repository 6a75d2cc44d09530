package dev.chandler.cli.offline;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.Delivery;
import dev.chandler.api.EksCluster;
import dev.chandler.api.Network;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.Recipe;
import dev.chandler.cli.input.Input;
import dev.chandler.cli.input.Manifest;
import dev.chandler.cli.input.Presets;
import dev.chandler.cli.input.Recipes;
import dev.chandler.core.Address;
import dev.chandler.core.Blueprint;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Context;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Reason;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.Layers;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.kinds.document.InputError;
import dev.chandler.kinds.identity.Allowance;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The blueprints of a set of manifests, from the files alone. */
public final class Blueprints {
  /**
   * What only a cluster could tell.
   *
   * @param claim the value of the tag that names the owning cluster; null leaves that tag out
   */
  public record Assumed(
      String installation,
      String namespace,
      String region,
      String accountId,
      String principal,
      @Nullable ClusterClaim claim) {}

  /** The network of an Account that is not in the files. */
  private static final Network STAND_IN =
      new Network(
          "vpc-0", List.of("subnet-a", "subnet-b", "subnet-c"), List.of("sg-clients"), null);

  private final List<Manifest> manifests;
  private final Assumed assumed;
  private final Map<String, Network> standInNetworks;
  private final Presets presets;
  private final Recipes recipes;
  private final Set<String> noted = new HashSet<>();
  private final Consumer<String> notes;
  private final Map<List<String>, Manifest> declared = new HashMap<>();

  public Blueprints(List<Manifest> manifests, Assumed assumed, Consumer<String> notes) {
    this.manifests = manifests;
    this.assumed = assumed;
    this.notes =
        note -> {
          if (noted.add(note)) {
            notes.accept("note: " + note);
          }
        };
    this.standInNetworks =
        Maps.toMap(
            manifests.stream().map(it -> it.tree().at("/spec/region").asText()).iterator(),
            _ -> STAND_IN);
    this.presets = new Presets(manifests);
    this.recipes = new Recipes(manifests, presets);
    manifests.forEach(
        each ->
            each.kindType()
                .ifPresent(
                    type ->
                        declared.put(
                            List.of(type.name(), namespace(each, type), each.name()), each)));
  }

  /** An object's OpenTofu stack, and where each value of its spec came from. */
  public record Rendered(Stack stack, List<PlanRequest.Origin> origins) {}

  /** By a name for each object's folder. */
  public Map<String, Rendered> stacks() {
    var stacks = new TreeMap<String, Rendered>();
    var errors = new ArrayList<InputError>();
    for (var manifest : manifests) {
      if (manifest.kindType().filter(KindType::isPrivileged).isPresent()) {
        notes.accept(manifest + " has no OpenTofu of its own; chandler plan shows what it makes");
        continue;
      }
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

  private <S> void addStacks(Manifest manifest, KindType<S, ?> type, Map<String, Rendered> stacks) {
    var namespace = namespace(manifest, type);
    var layers = layers(manifest, type);
    var blueprint = blueprint(type, layers.spec(), namespace, manifest.name(), Set.of());
    for (var stage : blueprint.stages()) {
      if (stage.step().apply(blueprint.known()) instanceof StackStep step) {
        stacks.put(
            Joiner.on('.')
                .skipNulls()
                .join(
                    Strings.emptyToNull(namespace),
                    type.name().toLowerCase(Locale.ROOT),
                    manifest.name()),
            new Rendered(step.stack(), layers.origins()));
      }
    }
  }

  private <S> Layers<S> layers(Manifest manifest, KindType<S, ?> type) {
    return presets.layers(
        manifest,
        type,
        name -> notes.accept("Preset " + name + " is not in the files; going without it"));
  }

  private <S> Blueprint blueprint(
      KindType<S, ?> type, S spec, String namespace, String name, Set<ObjectKey> referrers) {
    var key = new ObjectKey(type.name(), namespace, name);
    if (referrers.contains(key)) {
      throw Failure.permanent(
          Reason.InvalidSpec, key + " refers to itself, through others", "Mend the spec.");
    }
    var references =
        Maps.toMap(
            type.logic().references(spec),
            each ->
                outputs(
                    KindType.named(each.kind()).orElseThrow(),
                    each.namespace(namespace),
                    each.localName(),
                    Sets.union(referrers, Set.of(key))));
    var account =
        spec instanceof PlacedSpec cloud
            ? requireNonNull(references.get(CloudAccount.of(cloud)))
                .as(CloudAccount.class)
                .accountId()
            : "";
    var address = new Address(assumed.installation(), account, namespace, type.name(), name);
    return type.logic()
        .blueprint(
            spec,
            new Context(
                address,
                1,
                references,
                Map.of(),
                Outputs.NONE,
                Password.UNCHOSEN,
                assumed.claim(),
                null,
                ""));
  }

  private <S> Outputs outputs(
      KindType<S, ?> type, String referrer, String name, Set<ObjectKey> referrers) {
    if (type.objectType() == Recipe.class) {
      return Outputs.of(
          recipes
              .offer(name)
              .orElseThrow(
                  () ->
                      Failure.invalid(
                          "spec.recipe",
                          "a Resource is rendered from its Recipe's module, which is not in the files or cannot be fetched",
                          "Add the Resource and its Recipe with -f.")));
    }
    var namespace = type.isCloud() ? referrer : "";
    var manifest = declared.get(List.of(type.name(), namespace, name));
    if (manifest == null && type.isManaged()) {
      notes.accept(
          type.name()
              + " "
              + (namespace.isEmpty() ? "" : namespace + "/")
              + name
              + " is not in the files; taking it to have an empty spec");
    }
    var spec =
        manifest != null
            ? layers(manifest, type).spec()
            : Json.convert(
                type.isManaged()
                    ? Map.of()
                    : Map.of(
                        "region",
                        assumed.region(),
                        "network",
                        STAND_IN,
                        "networks",
                        standInNetworks,
                        "defaultDelivery",
                        Delivery.Secret,
                        "clusters",
                        List.of(new EksCluster("cluster", "https://issuer.example", null))),
                type.specType());
    var known = blueprint(type, spec, namespace, name, referrers).known();
    if (!(spec instanceof AccountSpec account)) {
      return known;
    }
    var role = Optional.ofNullable(account.roleArn());
    var accountId =
        role.map(arn -> Splitter.on(':').splitToList(arn).get(4)).orElse(assumed.accountId());
    // Only a cluster knows a namespace's labels.
    return known
        .plus(
            manifest == null
                ? Outputs.of(Allowance.ANYTHING)
                : Outputs.of(Allowance.of(account, _ -> true)))
        .plus(
            new Outputs(
                Map.of("accountId", accountId, "principal", role.orElse(assumed.principal()))));
  }

  private String namespace(Manifest manifest, KindType<?, ?> type) {
    return type.isCloud() ? manifest.namespace().orElse(assumed.namespace()) : "";
  }
}
