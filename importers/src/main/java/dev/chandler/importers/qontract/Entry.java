package dev.chandler.importers.qontract;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.chandler.importers.estate.Remark;
import dev.chandler.manifests.document.Document;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One item of a namespace's {@code externalResources}.
 *
 * @param own the item as it is written
 * @param values the item's defaults, overrides and own fields, merged as the old pipeline merges
 *     them
 * @param active whether the old pipeline acts on the item
 */
record Entry(
    Namespace namespace,
    AwsAccount account,
    String provider,
    String identifier,
    Field own,
    Field values,
    boolean active,
    Set<Remark> remarks) {
  private static final Map<String, String> TAG_SPELLINGS =
      Map.of("appCode", "app-code", "costCenter", "cost-center", "servicePhase", "service-phase");

  /**
   * Returns the entries of a namespace file.
   *
   * @param remarks collects the remarks about the file as a whole
   */
  static List<Entry> allIn(
      Document document, Tree tree, ImportOptions choices, Set<Remark> remarks) {
    var ofFile = new LinkedHashSet<Remark>();
    var file = Field.of(document, ofFile);
    var legacy = file.get("terraformResources");
    var groups = file.get("externalResources");
    if (!legacy.isPresent() && !groups.isPresent()) {
      return List.of();
    }
    var namespace = Namespace.of(file, tree);
    var idle = idleBecause(file);
    var inherited = List.copyOf(ofFile);
    if (legacy.isPresent()) {
      legacy.remark(
          Remark.Kind.STAYS,
          "is no longer read by qontract-reconcile; write its entries under externalResources");
    }
    var entries = new ArrayList<Entry>();
    for (var group : groups.items()) {
      for (var item : group.get("resources").required().items()) {
        var own = new LinkedHashSet<>(inherited);
        entries.add(read(namespace, group.copyFor(own), item.copyFor(own), idle, tree, own));
      }
    }
    if (choices.select(namespace.cluster(), namespace.name())) {
      remarks.addAll(ofFile);
    }
    return entries;
  }

  private static Optional<String> idleBecause(Field file) {
    if (file.get("delete").isTrue()) {
      return Optional.of("its namespace is marked for deletion");
    }
    return Optional.of(
            "managedExternalResources is not true, so the old pipeline does not manage it")
        .filter(_ -> !file.get("managedExternalResources").isTrue());
  }

  private static Entry read(
      Namespace namespace,
      Field group,
      Field item,
      Optional<String> idle,
      Tree tree,
      Set<Remark> remarks) {
    var own = tree.follow(item);
    var provider = own.get("provider").requiredText();
    var identifier = own.get("identifier").requiredText();
    var cloud = group.get("provider").requiredText();
    idle.ifPresent(why -> own.get("identifier").remark(Remark.Kind.STAYS, why));
    if (!cloud.equals("aws")) {
      own.get("provider")
          .remark(Remark.Kind.STAYS, "belongs to " + cloud + ", and only aws is imported");
    } else if (Provider.named(provider).isEmpty()) {
      own.get("provider").remark(Remark.Kind.STAYS, "no kind or built-in Recipe takes " + provider);
    }
    var newer = own.get("managed_by_erv2").isTrue();
    if (newer) {
      own.get("managed_by_erv2")
          .remark(Remark.Kind.STAYS, "belongs to the newer engine, whose state and names differ");
    }
    var active = cloud.equals("aws") && idle.isEmpty() && !newer;
    if (own.get("delete").isTrue()) {
      own.get("delete").remark(Remark.Kind.STAYS, "is marked for deletion");
    }
    var provisioner = group.get("provisioner");
    var account =
        active && provisioner.required().isPresent()
            ? AwsAccount.of(tree.follow(provisioner))
            : AwsAccount.NONE;
    var values =
        Provider.named(provider)
            .filter(_ -> active)
            .map(it -> merge(own, it, tree))
            .orElseGet(own::blank);
    return new Entry(namespace, account, provider, identifier, own, values, active, remarks);
  }

  /**
   * Merges the defaults, the overrides and the entry's own fields, in that order. A later source
   * replaces the whole value of a top-level key.
   */
  private static Field merge(Field own, Provider provider, Tree tree) {
    var values = own.get("defaults").isPresent() ? tree.resource(own.get("defaults")) : own.blank();
    var all = values.members();
    for (var key : List.copyOf(all.keySet())) {
      var steps = Splitter.on('.').limit(2).splitToList(key);
      if (steps.size() == 2) {
        var field = requireNonNull(all.remove(key));
        all.computeIfAbsent(steps.getFirst(), _ -> field.blank())
            .members()
            .put(steps.getLast(), field);
      }
    }
    all.putAll(own.get("overrides").members());
    own.get("overrides").ignore();
    values
        .get("tags")
        .omit("the old pipeline never applied these; it takes only the entry's own tags");
    for (var key : provider.mergedFields()) {
      if (own.get(key).isPresent()) {
        all.put(key, requireNonNull(own.members().remove(key)));
      }
    }
    return values;
  }

  Map<String, String> tags() {
    var tags = new LinkedHashMap<>(namespace.tags());
    own.get("tags")
        .textsByKey()
        .forEach((key, value) -> tags.put(TAG_SPELLINGS.getOrDefault(key, key), value));
    return tags;
  }

  String secretName() {
    return own.get("output_resource_name")
        .text()
        .filter(it -> !it.isEmpty())
        .orElse(identifier + "-" + provider);
  }

  /**
   * Returns the region that the resource is really in, which may differ from the one that the entry
   * names.
   */
  String region() {
    return account.multiRegion()
        ? values.get("region").text().orElse(account.defaultRegion())
        : defaultRegion("the account lists no supportedDeploymentRegions");
  }

  /**
   * Returns the account's default region, and adds a remark if the entry names another region that
   * had no effect.
   */
  String defaultRegion(String because) {
    var region = values.get("region");
    if (region.text().filter(it -> !it.equals(account.defaultRegion())).isPresent()) {
      region.omit(
          "had no effect, since "
              + because
              + "; the manifest and the Secret name "
              + account.defaultRegion()
              + ", where the resource was made");
    }
    return account.defaultRegion();
  }

  @Override
  public String toString() {
    return provider + " " + identifier;
  }
}
