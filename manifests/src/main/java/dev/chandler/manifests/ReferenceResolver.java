package dev.chandler.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.PolicySpec;
import dev.chandler.api.PresetSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Sharing;
import dev.chandler.api.Status;
import dev.chandler.core.Answer;
import dev.chandler.core.Cycle;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.TemplateInstance;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Resolves what the objects of one namespace refer to: their Account, their Preset, and each other.
 *
 * <p>A reconcile, a plan and {@code render} all use this class. They differ only in which objects
 * are proposed: none for a reconcile, those in the request for a plan, and all for {@code render}.
 */
public final class ReferenceResolver {
  private static final String ACCOUNT = "Account";
  private static final String PRESET = "Preset";

  /**
   * An object that is resolved from its proposed spec, instead of from its current state.
   *
   * @param outputs computes the object's outputs from the outputs of its references
   */
  public record Proposal(
      List<Reference> references, Function<Map<Reference, Outputs>, Outputs> outputs) {
    public static Proposal of(Outputs outputs) {
      return new Proposal(List.of(), _ -> outputs);
    }
  }

  private final Kinds kinds;
  private final String namespace;
  private final ObjectSource source;
  private final Function<ObjectKey, Optional<Proposal>> proposals;

  /**
   * Creates a resolver for the objects of a namespace. The namespace is empty for cluster-scoped
   * objects.
   */
  public ReferenceResolver(
      Kinds kinds,
      String namespace,
      ObjectSource source,
      Function<ObjectKey, Optional<Proposal>> proposals) {
    this.kinds = kinds;
    this.namespace = namespace;
    this.source = source;
    this.proposals = proposals;
  }

  public static Reference accountOf(PlacedSpec spec) {
    return account(spec.account());
  }

  public static Reference account(String name) {
    return new Reference(ACCOUNT, name);
  }

  public static boolean isPreset(String kind) {
    return kind.equals(PRESET);
  }

  /** The object that a reference leads to. A former name leads to the object that has moved. */
  public ObjectKey key(Reference reference) {
    return source.current(kinds.key(reference, namespace));
  }

  /**
   * What the namespace may do in a spec's Account. Empty unless both the namespace and the Account
   * are known.
   */
  public Optional<Tenancy> tenancy(CloudSpec spec) {
    return tenancyIn(accountOf(spec));
  }

  public Optional<Tenancy> tenancyIn(Reference account) {
    return source.selection().flatMap(it -> tenancy(key(account), it));
  }

  private Optional<Tenancy> tenancy(
      ObjectKey key, Predicate<@Nullable NamespaceSelector> selected) {
    return source.spec(key).orElse(null) instanceof AccountSpec account
        ? Optional.of(new Tenancy(key.name(), account, accountLogic(), namespace, selected))
        : Optional.empty();
  }

  public ProvidesAccount accountLogic() {
    return (ProvidesAccount) kinds.get(ACCOUNT).logic();
  }

  /**
   * Layers a written spec over its Preset.
   *
   * @throws Failure if the Account does not allow that Preset, or the Preset must be waited for
   */
  public <S> SpecLayers<S> layers(KindType<S, ?> kind, JsonNode written) {
    var plain = SpecLayers.withoutPreset(kind, written);
    var name =
        plain.spec() instanceof ManagedSpec spec
            ? presetName(kind.name(), spec, true).orElse(null)
            : null;
    if (name == null) {
      return plain;
    }
    var preset = key(new Reference(PRESET, name));
    return SpecLayers.withBuiltIn(kind, written, name)
        .filter(_ -> source.spec(preset).isEmpty())
        .or(
            () ->
                source
                    .preset(preset)
                    .map(it -> new SpecLayers<>(kind, written, name, it.as(PresetSpec.class))))
        .orElse(plain);
  }

  /**
   * The name of the Preset that a spec uses. An Account's default Preset is part of the Account's
   * revision, so an object keeps the old default until its turn in a rollout.
   */
  private Optional<String> presetName(String kind, ManagedSpec spec, boolean followsRollout) {
    if (!(spec instanceof CloudSpec cloud)) {
      return SpecLayers.presetOf(kind, spec, Optional.empty());
    }
    var account = key(accountOf(cloud));
    var newest = SpecLayers.presetOf(kind, spec, source.spec(account).map(AccountSpec.class::cast));
    var older =
        followsRollout && spec.preset() == null
            ? source.olderRevision(account)
            : Optional.<Outputs>empty();
    return older.isEmpty()
        ? newest
        : SpecLayers.presetOf(kind, spec, older.map(it -> it.as(AccountSpec.class)));
  }

  /**
   * The outputs of an object's references.
   *
   * @throws Failure if a referenced object is missing, is not shared, or refers back to this object
   */
  public Map<Reference, Outputs> resolve(
      KindType<?, ?> kind, String name, List<Reference> references) {
    return resolve(references, Set.of(kinds.key(new Reference(kind.name(), name), namespace)));
  }

  /** The outputs of one object, as this namespace may see them. */
  public Outputs outputs(Reference reference) {
    return outputs(reference, Set.of());
  }

  private Map<Reference, Outputs> resolve(List<Reference> references, Set<ObjectKey> referrers) {
    return Maps.toMap(
        references,
        it ->
            builtIn(it)
                .map(found -> switchedOn(it, found, references))
                .orElseGet(() -> outputs(it, referrers)));
  }

  /**
   * The outputs of the template that comes with Chandler under this name, unless an object has the
   * name.
   */
  public Optional<Outputs> builtIn(Reference template) {
    return new BuiltInTemplates(kinds)
        .outputs(template)
        .filter(_ -> source.spec(key(template)).isEmpty());
  }

  /**
   * Returns a built-in template's outputs, if the Account among the references has it on. An
   * Account that is not known, as in {@code render}, is taken to have it on.
   */
  private Outputs switchedOn(Reference template, Outputs builtIn, List<Reference> references) {
    for (var reference : references) {
      if (reference.kind().equals(ACCOUNT)
          && source.spec(key(reference)).orElse(null) instanceof AccountSpec account
          && !account.recipes().contains(template.name())) {
        throw BuiltInTemplates.switchedOff(template, reference.name(), account);
      }
    }
    return builtIn;
  }

  private Outputs outputs(Reference reference, Set<ObjectKey> referrers) {
    var key = key(reference);
    if (kinds.named(reference.kind()).isEmpty()) {
      return Outputs.of(source.snapshot(key));
    }
    var outputs =
        proposals
            .apply(key)
            .map(it -> proposed(key, it, referrers))
            .orElseGet(() -> existing(reference));
    if (!key.kind().equals(ACCOUNT)) {
      var visible = Answer.visibleTo(namespace, outputs).plus(whereabouts(reference, key));
      return key.namespace().isEmpty() || key.namespace().equals(namespace)
          ? visible
          : visible.without(Outputs.PASSWORD);
    }
    var selected = source.selection().orElse(it -> it != null && it.matches(Map.of()));
    return outputs.plus(tenancy(key, selected).map(Tenancy::grants).orElse(Outputs.NONE));
  }

  private Outputs whereabouts(Reference reference, ObjectKey key) {
    return key.equals(kinds.key(reference, namespace))
        ? Outputs.NONE
        : new Outputs(Map.of(Outputs.MOVED_TO, key.namespace() + "/" + key.name()));
  }

  private Outputs proposed(ObjectKey key, Proposal proposal, Set<ObjectKey> referrers) {
    if (referrers.contains(key)) {
      throw Failure.permanent(
          Reason.InvalidSpec,
          key + " refers to itself, through others",
          "Remove one of those references.");
    }
    var theirs = new ReferenceResolver(kinds, key.namespace(), source, proposals);
    return proposal
        .outputs()
        .apply(theirs.resolve(proposal.references(), Sets.union(referrers, Set.of(key))));
  }

  private Outputs existing(Reference reference) {
    refusal(reference)
        .ifPresent(
            refusal -> {
              throw refusal;
            });
    var key = key(reference);
    var proven =
        source
            .proven(key)
            .orElseThrow(
                () ->
                    Failure.temporary(
                        reference
                            + " is missing, or has not been proven yet"
                            + (source.spec(key).isEmpty() ? source.hintFor(reference) : "")));
    return source.followed(key, narrowed(reference, proven));
  }

  /**
   * An object's outputs, with the present limits on their use: the most that its {@code sharedWith}
   * gives this namespace, or the access that its template still has.
   */
  public Outputs narrowed(Reference reference, Outputs outputs) {
    var key = key(reference);
    if (!key.namespace().equals(namespace)
        && PolicySpec.class.isAssignableFrom(kinds.get(key.kind()).specType())) {
      return source
          .spec(key)
          .map(it -> ((PolicySpec) it).sharedWith())
          .map(it -> outputs.plus(Outputs.of(Map.of(Sharing.OUTPUT, it.extent()))))
          .orElse(outputs);
    }
    return !outputs.is(Outputs.WITHDRAWN)
            && kinds.named(reference.kind()).map(KindType::logic).orElse(null)
                instanceof TemplateInstance<?> instance
        ? instance.narrowed(outputs, it -> builtIn(it).or(() -> source.proven(key(it))))
        : outputs;
  }

  /**
   * The failure to report if this namespace may not refer to an object outside it. Empty if the
   * reference is allowed.
   */
  public Optional<Failure> refusal(Reference reference) {
    var key = key(reference);
    var target = kinds.named(key.kind()).flatMap(_ -> source.spec(key)).orElse(null);
    var isLocal = target instanceof CloudSpec && key.namespace().equals(namespace);
    if (isLocal || !(target instanceof PlacedSpec || target instanceof SharedSpec)) {
      return Optional.empty();
    }
    if (isShared(target)) {
      return target instanceof ReportableSpec spec && spec.adopts() && isOnlyBound(key)
          ? Optional.of(onlyBound(reference))
          : Optional.empty();
    }
    return Optional.of(
        notShared(reference, target instanceof CloudSpec ? "sharedWith" : "namespaces"));
  }

  private boolean isOnlyBound(ObjectKey key) {
    return source.proven(key).filter(it -> it.is(Outputs.BOUND)).isPresent();
  }

  /** An owner that may not write its resource could not take a retained user's access back. */
  private static Failure onlyBound(Reference reference) {
    return Failure.permanent(
        Reason.NotShared,
        reference + " only binds a resource that another tool manages, and so cannot share it",
        "Bind the resource in this namespace too, or ask its owner to adopt it with spec.drift: Repair.");
  }

  /** The failure for an object whose selector in this field does not select this namespace. */
  public Failure notShared(Reference reference, String field) {
    return Failure.permanent(
        Reason.NotShared,
        reference + " is not shared with namespace " + namespace,
        "Its spec." + field + " must select this namespace's labels.");
  }

  private boolean isShared(Object targetSpec) {
    return source
        .selection()
        .orElseThrow(() -> Failure.waitingForDependency("Waiting to see namespace " + namespace))
        .test(targetSpec instanceof SharedSpec shared ? shared.sharedNamespaces() : null);
  }

  /**
   * The dependency cycle that an object with this spec would be in, if any. Only objects of the
   * same kind that pin each other are considered.
   */
  public <S> Optional<Cycle> cycle(KindType<S, ?> kind, String name, S spec) {
    return Cycle.through(
        "spec.dependsOn",
        name,
        each ->
            (each.equals(name)
                    ? Optional.<Object>of(spec)
                    : source.spec(key(new Reference(kind.name(), each))))
                .stream()
                    .flatMap(it -> kind.pinned(it).stream())
                    .filter(it -> it.kind().equals(kind.name()))
                    .map(Reference::name)
                    .toList());
  }

  public <S> void requireNoCycle(KindType<S, ?> kind, String name, S spec) {
    var self = new ObjectKey(kind.name(), namespace, name);
    var problem =
        cycle(kind, name, spec)
            .or(
                () ->
                    new LinkCycles(
                            kinds, it -> it.equals(self) ? Optional.of(spec) : source.spec(it))
                        .through(self))
            .map(Cycle::asProblem);
    if (problem.isPresent()) {
      throw Failure.invalid(
          problem.get().field(), problem.get().message(), "Remove one of these references.");
    }
  }

  /** Whether an object still needs a cluster-scoped object, even if only for its own deletion. */
  public boolean uses(ChandlerObject<?> user, Reference target) {
    if (!(user.getSpec() instanceof ManagedSpec spec)) {
      return false;
    }
    return switch (target.kind()) {
      case ACCOUNT -> spec instanceof PlacedSpec placed && accountOf(placed).equals(target);
      case PRESET -> usesPreset(user.getKind(), spec, target.name());
      default ->
          user.status().name() != null
              && kinds.pinnedBy(user).contains(target)
              && !fitsBuiltIn(user, target);
    };
  }

  /** Whether a built-in template can take an object's place, and change nothing for this user. */
  private boolean fitsBuiltIn(ChandlerObject<?> user, Reference template) {
    var revision =
        new BuiltInTemplates(kinds).outputs(template).flatMap(it -> it.text(Status.REVISION));
    return revision.isPresent()
        && revision.equals(user.status().field(Status.REVISION))
        && user.getSpec() instanceof PlacedSpec placed
        && source.spec(key(accountOf(placed))).orElse(null) instanceof AccountSpec account
        && account.recipes().contains(template.name());
  }

  private boolean usesPreset(String kind, ManagedSpec spec, String preset) {
    try {
      return presetName(kind, spec, false).equals(Optional.of(preset));
    } catch (Failure notAllowed) {
      return false;
    }
  }
}
