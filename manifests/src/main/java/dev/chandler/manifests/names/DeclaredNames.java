package dev.chandler.manifests.names;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.chandler.api.Api;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.schema.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The objects in some valid manifests, against which each {@link Mention} is checked. */
public final class DeclaredNames {
  private static final String SECRET = "Secret";

  /**
   * An object's name, or that of a Secret which Chandler writes for it.
   *
   * @param ending what Chandler adds to the object's name for that Secret; otherwise empty
   */
  private record Declared(Manifest manifest, String stem, String ending) {
    String name() {
      return stem + ending;
    }
  }

  private final Kinds kinds;
  private final String namespace;
  private final ListMultimap<String, Declared> byKind = ArrayListMultimap.create();

  /**
   * Collects the names.
   *
   * @param namespace the namespace of the objects that name none; empty if it is not known
   */
  public DeclaredNames(Kinds kinds, List<Manifest> manifests, String namespace) {
    this.kinds = kinds;
    this.namespace = namespace;
    for (var manifest : manifests) {
      if (manifest.kindType().isPresent() || manifest.apiVersion().equals("v1")) {
        byKind.put(manifest.kind(), new Declared(manifest, manifest.name(), ""));
      }
      if (manifest.kindType().filter(KindType::isCloud).isPresent()) {
        byKind.putAll(SECRET, secretsOf(manifest));
      }
    }
  }

  private static List<Declared> secretsOf(Manifest manifest) {
    var kind = manifest.kind();
    var secrets = new ArrayList<Declared>();
    Stream.of(
            Api.filesSecret(kind, ""),
            Api.variablesSecret(kind, ""),
            Api.certificatesSecret(kind, ""))
        .forEach(it -> secrets.add(new Declared(manifest, manifest.name(), it)));
    Optional.ofNullable(manifest.writtenSpec().at("/secret/name").textValue())
        .ifPresent(it -> secrets.add(new Declared(manifest, it, "")));
    return secrets;
  }

  /** Checks the names in the spec of one of Chandler's objects. */
  public List<AbsentName> checkSpec(Manifest manifest) {
    return manifest.kindType().stream()
        .flatMap(kind -> Mention.in(manifest, kind, kinds).stream())
        .flatMap(it -> check(manifest, it).stream())
        .toList();
  }

  /**
   * Warns of a name that has been left behind by a renaming, and of any absent object of Chandler's
   * in the same namespace. Secrets, Accounts and other teams' objects are usually declared
   * elsewhere.
   */
  public Optional<AbsentName> check(Manifest from, Mention mention) {
    var name = mention.target().localName();
    var candidates = inReach(from, mention);
    var names = candidates.stream().map(Declared::name).toList();
    if (names.contains(name)) {
      return Optional.empty();
    }
    var absent = mention.target() + " is not among the files";
    for (var each : candidates) {
      var renaming =
          Optional.of(name)
              .filter(it -> it.endsWith(each.ending()))
              .map(it -> it.substring(0, it.length() - each.ending().length()))
              .flatMap(it -> Renaming.between(it, each.stem(), from.name()));
      if (renaming.isPresent()) {
        var message =
            "%s, but %s is; %s"
                .formatted(absent, each.name(), advice(mention, each, renaming.get()));
        return Optional.of(new AbsentName(from.document().error(mention.field(), message), true));
      }
    }
    if (!isCloud(mention)
        || from.isClusterScoped()
        || !namespaceOf(from, mention).equals(own(from))) {
      return Optional.empty();
    }
    var advice =
        Spelling.nearest(name, names)
            .or(() -> names.stream().filter(it -> it.contains(name)).findFirst())
            .map(it -> "; did you mean " + mention.lead() + it + "?")
            .orElse(", so it must be in the cluster");
    return Optional.of(
        new AbsentName(from.document().error(mention.field(), absent + advice), false));
  }

  private static String advice(Mention mention, Declared renamed, Renaming renaming) {
    if (renamed.manifest().isClusterScoped()) {
      return "keep cluster-scoped objects out of a kustomization that renames objects";
    }
    if (mention.kustomizeFollows() && renamed.ending().isEmpty()) {
      return "list the output of chandler kustomize-config under the kustomization's configurations, or write "
          + renamed.name();
    }
    if (renaming.hash().isEmpty()) {
      return "write " + mention.lead() + renamed.name();
    }
    return "give its generator the option disableNameSuffixHash, and write "
        + mention.lead()
        + renaming.prefix()
        + mention.target().localName()
        + renaming.suffix();
  }

  /**
   * The objects that a mention could mean. One with no namespace may be applied to any, and what a
   * cluster-scoped object names is in a namespace that its kind chooses.
   */
  private List<Declared> inReach(Manifest from, Mention mention) {
    var wanted = namespaceOf(from, mention);
    return byKind.get(mention.target().kind()).stream()
        .filter(
            it ->
                wanted.isEmpty()
                    || own(it.manifest()).isEmpty()
                    || own(it.manifest()).equals(wanted))
        .toList();
  }

  private String namespaceOf(Manifest from, Mention mention) {
    return mention.target().namespace(own(from));
  }

  private String own(Manifest manifest) {
    return manifest.isClusterScoped() ? "" : manifest.namespace().orElse(namespace);
  }

  private boolean isCloud(Mention mention) {
    return kinds.named(mention.target().kind()).filter(KindType::isCloud).isPresent();
  }
}
