package dev.chandler.manifests.names;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.chandler.api.Api;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.schema.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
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

    /** How this may have come from a name that another object still has in it. */
    Optional<Renamed> renamedFrom(String old, Manifest referrer) {
      return Optional.of(old)
          .filter(it -> it.endsWith(ending))
          .map(it -> it.substring(0, it.length() - ending.length()))
          .flatMap(it -> Renaming.between(it, stem, referrer.name()))
          .map(it -> new Renamed(this, it, it.wasAppliedTo(referrer)));
    }
  }

  /**
   * What a mention may have meant before a renaming.
   *
   * @param isKnown whether kustomize has renamed the referrer alike; otherwise the names only look
   *     so
   */
  private record Renamed(Declared to, Renaming renaming, boolean isKnown) {}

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
    var isDeclared = candidates.stream().anyMatch(it -> it.name().equals(name));
    if (isDeclared && from.document().formerNames().isEmpty()) {
      return Optional.empty();
    }
    // A copy is often named after its source, as orders-test is.
    var others = candidates.stream().filter(it -> !it.manifest().equals(from)).toList();
    var renamed =
        others.stream()
            .flatMap(it -> it.renamedFrom(name, from).stream())
            .filter(it -> it.isKnown() || !isDeclared)
            .max(Comparator.comparing(Renamed::isKnown))
            .orElse(null);
    if (renamed != null) {
      var finding =
          isDeclared
              ? " is outside this object's overlay, which has " + renamed.to().name()
              : " is not among the files, but " + renamed.to().name() + " is";
      var message = mention.target() + finding + "; " + advice(mention, renamed);
      return Optional.of(new AbsentName(from.document().error(mention.field(), message), true));
    }
    return isDeclared ? Optional.empty() : simplyAbsent(from, mention, others);
  }

  private Optional<AbsentName> simplyAbsent(Manifest from, Mention mention, List<Declared> others) {
    if (!isCloud(mention)
        || from.isClusterScoped()
        || !namespaceOf(from, mention).equals(own(from))) {
      return Optional.empty();
    }
    var absent = mention.target() + " is not among the files";
    var name = mention.target().localName();
    var names = others.stream().map(Declared::name).toList();
    var advice =
        Spelling.nearest(name, names)
            .or(() -> names.stream().filter(it -> it.contains(name)).findFirst())
            .map(it -> "; did you mean " + mention.lead() + it + "?")
            .orElse(", so it must be in the cluster");
    return Optional.of(
        new AbsentName(from.document().error(mention.field(), absent + advice), false));
  }

  private static String advice(Mention mention, Renamed found) {
    var renamed = found.to();
    var renaming = found.renaming();
    if (!found.isKnown() && renaming.hash().isEmpty()) {
      return "did you mean " + mention.lead() + renamed.name() + "?";
    }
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
