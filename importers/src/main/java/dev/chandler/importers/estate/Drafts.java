package dev.chandler.importers.estate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Api;
import dev.chandler.aws.Tags;
import dev.chandler.core.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.TreeMap;

/** The objects of an import while the translators are working them out. */
public final class Drafts {

  private final Estate estate;
  private final Target target;
  private final ObjectNames names = new ObjectNames();
  private final Map<String, String> chosenNames = new HashMap<>();
  private final SequencedSet<Draft> drafts = new LinkedHashSet<>();
  private final Map<String, Draft> byArn = new HashMap<>();
  private final Map<List<String>, Draft> byName = new HashMap<>();
  private final Map<String, Remark> staying = new LinkedHashMap<>();
  private final Map<List<String>, String> accountIds = new HashMap<>();

  Drafts(Estate estate, Target target) {
    this.estate = estate;
    this.target = target;
    for (var each : estate.instances()) {
      each.accountId()
          .filter(it -> it.matches("[0-9]{12}"))
          .ifPresent(it -> accountIds.putIfAbsent(List.of(each.source(), each.provider()), it));
    }
  }

  public Estate estate() {
    return estate;
  }

  public Target target() {
    return target;
  }

  /** The resources of a type that no object has taken or refused yet. */
  public List<Instance> free(String type) {
    var taken = takenPlaces();
    return estate.ofType(type).stream()
        .filter(it -> !taken.containsKey(it.place()) && !staying.containsKey(it.place()))
        .toList();
  }

  /**
   * Adds an object that adopts a resource, with the fields that every kind has. It retains the
   * resource if it is deleted.
   */
  public Draft adopt(String kind, Instance main, String cloudName) {
    var draft = use(kind, main, cloudName);
    draft.set("name", cloudName);
    draft.set("adopt", true);
    draft.set("deletionPolicy", "Retain");
    var tags = tagsOf(main);
    if (!tags.isEmpty()) {
      draft.set("tags", tags);
    }
    draft.take(main);
    ownerOf(main)
        .filter(it -> !it.describe().equals(kind + " " + draft.namespace() + "/" + draft.name()))
        .ifPresent(
            it ->
                draft.remark(
                    Remark.Kind.TASK,
                    "is tagged as belonging to "
                        + it.describe()
                        + ". Use chandler move for that object, or remove the tag "
                        + Tags.OWNER));
    return draft;
  }

  /** Decides the name of the object that will be about a resource, in place of its cloud name. */
  public void chooseName(Instance main, String name) {
    chosenNames.put(main.place(), name);
  }

  /** Adds an object that is about a resource, and has taken over nothing yet. */
  public Draft use(String kind, Instance main, String wantedName) {
    var name =
        names.take(
            kind,
            formerName(main, kind).orElse(chosenNames.getOrDefault(main.place(), wantedName)),
            main.region().or(main::accountId).orElse(kind));
    var draft = new Draft(kind, name, target.namespace(), main);
    draft.set("account", accountFor(main));
    draft.set("region", main.region().orElse(null));
    drafts.add(draft);
    byName.put(List.of(kind, name), draft);
    if (!main.arn().isEmpty()) {
      byArn.putIfAbsent(main.arn(), draft);
    }
    return draft;
  }

  /** The name of the Account that a resource is to be in. */
  public String accountFor(Instance resource) {
    return target.accountFor(accountIdOf(resource));
  }

  /**
   * A resource's AWS account. A bucket's ARN has none, so it is that of its provider's other
   * resources, or the one in Chandler's tag.
   */
  public Optional<String> accountIdOf(Instance resource) {
    return resource
        .accountId()
        .or(
            () ->
                Optional.ofNullable(
                    accountIds.get(List.of(resource.source(), resource.provider()))))
        .or(() -> ownerOf(resource).map(Address::cloudAccount));
  }

  /** The name of the object that had the resource, if Chandler has had it before. */
  private static Optional<String> formerName(Instance main, String kind) {
    return ownerOf(main).filter(it -> it.kind().equals(kind)).map(Address::name);
  }

  /** The object whose tag a resource has, as it does in the state that an export writes. */
  public static Optional<Address> ownerOf(Instance resource) {
    return Optional.of(allTags(resource).path(Tags.OWNER).asText())
        .filter(Address::isPath)
        .map(Address::parse);
  }

  /** Includes the provider's default tags. Before version 3.38, it had none. */
  private static JsonNode allTags(Instance main) {
    return main.get("tags_all").isEmpty() ? main.get("tags") : main.get("tags_all");
  }

  private static Map<String, String> tagsOf(Instance main) {
    var tags = new TreeMap<String, String>();
    allTags(main).forEachEntry((key, value) -> tags.put(key, value.asText("")));
    tags.keySet().removeIf(it -> it.startsWith("aws:") || it.startsWith(Api.GROUP + "/"));
    return tags;
  }

  /** Says why a resource stays with the tool that has it. */
  public void leave(Instance resource, String why) {
    staying.putIfAbsent(resource.place(), new Remark(Remark.Kind.STAYS, resource.place(), why));
  }

  /** Whether a resource has been {@linkplain #leave left}. */
  public boolean stays(Instance resource) {
    return staying.containsKey(resource.place());
  }

  /** Gives up an object, so that all that it has taken stays. */
  public void drop(Draft draft, String why) {
    drafts.remove(draft);
    byArn.remove(draft.main().arn(), draft);
    leave(draft.main(), why);
    draft
        .taken()
        .forEach(it -> leave(it, "is part of " + draft.main().address() + ", which stays"));
  }

  /** The object of a kind whose main resource has this ARN. */
  public Optional<Draft> withArn(String kind, String arn) {
    return Optional.ofNullable(byArn.get(arn)).filter(it -> it.kind().equals(kind));
  }

  public Optional<Draft> named(String kind, String name) {
    return Optional.ofNullable(byName.get(List.of(kind, name))).filter(drafts::contains);
  }

  /** Gives a resource that is in the estate twice to one object, so that both are released. */
  void joinTwins() {
    for (var draft : all()) {
      withArn(draft.kind(), draft.main().arn())
          .filter(it -> !it.main().place().equals(draft.main().place()))
          .ifPresent(
              first -> {
                drafts.remove(draft);
                draft.taken().forEach(first::take);
              });
    }
  }

  public List<Draft> all() {
    return new ArrayList<>(drafts);
  }

  boolean has(Draft draft) {
    return drafts.contains(draft);
  }

  Optional<Remark> whyItStays(Instance resource) {
    return Optional.ofNullable(staying.get(resource.place()));
  }

  /** The object that takes over each resource, by the resource's place. */
  Map<String, Draft> takenPlaces() {
    var taken = new HashMap<String, Draft>();
    drafts.forEach(draft -> draft.taken().forEach(it -> taken.put(it.place(), draft)));
    return taken;
  }
}
