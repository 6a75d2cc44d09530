package dev.chandler.cli.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.Recipe;
import dev.chandler.api.Resource;
import dev.chandler.core.Json;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.HasPlaceholderOutputs;
import dev.chandler.core.kind.Shareable;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects to plan: those in the files, those that were removed from the files, and those that
 * use a proposed Recipe, Preset or Account.
 */
final class Proposals {
  /**
   * A PlanRequest holds at most 500 objects, including those that the others are planned against.
   */
  private static final int MAX_USERS_AT_ONCE = 400;

  private final Map<ObjectKey, Proposal> all = new LinkedHashMap<>();

  private final ChangedSources sources;

  /**
   * Collects the proposals. An object that is in both {@code manifests} and {@code before} is
   * planned as {@code manifests} has it.
   */
  Proposals(
      KubernetesClient client,
      List<Manifest> manifests,
      List<Manifest> before,
      ChangedSources sources) {
    this.sources = sources;
    sources.changed().forEach(it -> add(Api.NAMESPACE, it));
    manifests.forEach(
        it ->
            add(
                it,
                Proposals::covers,
                it.desired().withObjectProperty("spec").toString(),
                client.getNamespace()));
    before.forEach(it -> add(it, KindType::isManaged, null, client.getNamespace()));
    AllKinds.OFFLINE.stream()
        .filter(
            it ->
                it.isManaged()
                    && (!sources.changed().isEmpty()
                        || (it.objectType() == Resource.class && !ofKind("Recipe").isEmpty())))
        .forEach(it -> addUsers(client, it));
  }

  private static boolean covers(KindType<?, ?> kind) {
    return kind.isManaged() || kind.objectType() == Recipe.class;
  }

  private void add(
      Manifest manifest,
      Predicate<KindType<?, ?>> wanted,
      @Nullable String spec,
      String defaultNamespace) {
    manifest
        .kindType()
        .filter(wanted)
        .ifPresent(
            kind -> {
              add(
                  askedIn(kind, manifest.namespace().orElse(defaultNamespace)),
                  new Proposal(
                      manifest.kind(),
                      manifest.name(),
                      spec,
                      manifest
                          .tree()
                          .at("/metadata/annotations")
                          .path(Annotations.MOVED_FROM)
                          .textValue()));
            });
  }

  private static String askedIn(KindType<?, ?> kind, String own) {
    return kind.isCloud() ? own : kind.isPrivileged() ? Api.ADDON_NAMESPACE : Api.NAMESPACE;
  }

  private void add(String namespace, Proposal proposal) {
    all.putIfAbsent(new ObjectKey(proposal.kind(), namespace, proposal.name()), proposal);
  }

  /**
   * Adds the live objects that use a proposed source. Their specs are read as written, since a
   * built-in default would hide a Preset's value.
   */
  private void addUsers(KubernetesClient client, KindType<?, ?> kind) {
    for (var live :
        client
            .genericKubernetesResources(
                ResourceDefinitionContext.fromResourceType(kind.objectType()))
            .inAnyNamespace()
            .list()
            .getItems()) {
      var proposal =
          new Proposal(
              kind.name(), live.getMetadata().getName(), Json.write(live.<Object>get("spec")));
      var follows =
          requireNonNullElse(
              live.<Map<String, Object>>get("status", "follows"), Map.<String, Object>of());
      var uses =
          sources
              .of(proposal)
              .anyMatch(
                  it ->
                      it.kind().equals("Account")
                          || live.get("spec", "preset") != null
                          || follows.containsKey(it.kind() + "/" + it.name()));
      if (!live.isMarkedForDeletion() && (uses || !recipesOf(List.of(proposal)).isEmpty())) {
        add(askedIn(kind, Strings.nullToEmpty(live.getMetadata().getNamespace())), proposal);
      }
    }
  }

  List<PlanQuery> questions() {
    var byNamespace = new TreeMap<String, List<Proposal>>();
    all.forEach(
        (key, it) -> byNamespace.computeIfAbsent(key.namespace(), _ -> new ArrayList<>()).add(it));
    return byNamespace.entrySet().stream()
        .flatMap(it -> questions(it.getKey(), it.getValue()))
        .toList();
  }

  private Stream<PlanQuery> questions(String namespace, List<Proposal> objects) {
    var followed =
        Stream.concat(recipesOf(objects).stream(), objects.stream().flatMap(sources::of).distinct())
            .toList();
    var beside =
        Streams.concat(followed.stream(), foundationsOf(objects), sharedWith(namespace, objects))
            .toList();
    return Lists.partition(
            objects,
            beside.stream().noneMatch(it -> followed.contains(it) || it.name().contains("/"))
                ? objects.size()
                : MAX_USERS_AT_ONCE)
        .stream()
        .map(it -> new PlanQuery(namespace, it, beside));
  }

  /**
   * Returns the proposed objects of other namespaces that these objects name, as namespace/name.
   */
  private Stream<Proposal> sharedWith(String namespace, List<Proposal> objects) {
    return objects.stream()
        .filter(it -> it.spec() != null)
        .flatMap(Proposals::referencesOf)
        .distinct()
        .filter(
            it ->
                AllKinds.OFFLINE.named(it.kind()).map(KindType::logic).orElse(null)
                    instanceof Shareable)
        .filter(it -> !it.namespace(namespace).equals(namespace))
        .flatMap(
            it ->
                Stream.ofNullable(all.get(AllKinds.OFFLINE.key(it, namespace)))
                    .map(found -> new Proposal(it.kind(), it.name(), found.spec())));
  }

  private static Stream<Reference> referencesOf(Proposal proposal) {
    var kind = AllKinds.OFFLINE.get(proposal.kind());
    var spec = SpecLayers.withoutPreset(kind, Json.read(requireNonNull(proposal.spec()))).spec();
    return kind.isCloud() ? kind.referencesIfValid(proposal.name(), spec).stream() : Stream.empty();
  }

  private List<Proposal> recipesOf(List<Proposal> objects) {
    var held = heldBy(objects).collect(toSet());
    return ofKind("Recipe").stream()
        .filter(it -> held.contains(new Reference(it.kind(), it.name())))
        .toList();
  }

  /**
   * Returns the proposed objects that these objects can be planned against before they exist. Every
   * object of such a kind is included, since a Preset may choose among them.
   */
  private Stream<Proposal> foundationsOf(List<Proposal> objects) {
    return heldBy(objects)
        .map(Reference::kind)
        .distinct()
        .filter(it -> AllKinds.OFFLINE.get(it).logic() instanceof HasPlaceholderOutputs)
        .flatMap(it -> ofKind(it).stream());
  }

  private static Stream<Reference> heldBy(List<Proposal> objects) {
    return objects.stream()
        .flatMap(
            it ->
                Stream.ofNullable(it.spec())
                    .map(Json::read)
                    .map(spec -> pinned(AllKinds.OFFLINE.get(it.kind()), spec)))
        .flatMap(List::stream);
  }

  private List<Proposal> ofKind(String kind) {
    return all.values().stream().filter(it -> it.kind().equals(kind)).toList();
  }

  private static List<Reference> pinned(KindType<?, ?> kind, JsonNode written) {
    return kind.pinned(SpecLayers.withoutPreset(kind, written).spec());
  }
}
