package dev.chandler.operator.sharing;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.SharedSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The two Secrets through which one namespace's pods bind an object of another namespace. A pod can
 * mount only the Secrets of its own.
 *
 * @param namespace the namespace of the pods, and of the two Secrets
 */
public record SharedCopy(ObjectKey owner, String namespace) {
  private static final String FILES = "-shared";
  private static final String VARIABLES = "-env";

  /** The most characters before the kind, so that a name stays within a Secret's 253. */
  private static final int MAX_STEM = 230;

  private static final int HASH_LENGTH = 10;
  private static final Pattern MARK = Pattern.compile("(\\w+)/([^/]+)/([^/]+)");

  /**
   * The name of the Secret that pods get as files. A namespace has no dot, so it is unambiguous.
   */
  public static String filesSecret(ObjectKey owner) {
    var stem = owner.namespace() + "." + owner.name();
    if (stem.length() > MAX_STEM) {
      stem =
          CharMatcher.anyOf(".-").trimTrailingFrom(stem.substring(0, MAX_STEM - HASH_LENGTH - 1))
              + "-"
              + Json.digest(stem).substring(0, HASH_LENGTH);
    }
    return Api.filesSecret(owner.kind(), stem) + FILES;
  }

  public static String variablesSecret(ObjectKey owner) {
    return filesSecret(owner) + VARIABLES;
  }

  /** The key of the Secret of files, if this key could be that of either Secret of a copy. */
  static Optional<ObjectKey> keyFor(ObjectKey secret) {
    var name = secret.name();
    var files =
        name.endsWith(VARIABLES) ? name.substring(0, name.length() - VARIABLES.length()) : name;
    return Optional.of(ObjectKey.secret(secret.namespace(), files))
        .filter(it -> it.kind().equals(secret.kind()) && files.endsWith(FILES));
  }

  /** The keys of both Secrets, given the key of the first. */
  static List<ObjectKey> secretsAt(ObjectKey key) {
    return List.of(key, ObjectKey.secret(key.namespace(), key.name() + VARIABLES));
  }

  /** The copy that a Secret is part of, if its mark and its name agree. */
  public static Optional<SharedCopy> of(Secret secret) {
    var mark =
        MARK.matcher(secret.getMetadata().getAnnotations().getOrDefault(Secrets.MADE_FOR, ""));
    if (!mark.matches() || !AllKinds.SHARED_KEYS.containsKey(mark.group(1))) {
      return Optional.empty();
    }
    var key = ObjectKey.of(secret);
    var owner = new ObjectKey(mark.group(1), mark.group(2), mark.group(3));
    return Optional.of(new SharedCopy(owner, key.namespace()))
        .filter(it -> secretsAt(it.key()).contains(key));
  }

  /** The key of the Secret of files, which stands for both. */
  ObjectKey key() {
    return ObjectKey.secret(namespace, filesSecret(owner));
  }

  /** The owner as the pods' namespace names it, which is what the Secrets are marked with. */
  ObjectKey madeFor() {
    return new ObjectKey(owner.kind(), namespace, owner.namespace() + "/" + owner.name());
  }

  /** The owner, if it exists and its {@code sharedWith} selects the namespace. */
  public Optional<ChandlerObject<?>> sharedOwner(ClusterReader reader) {
    var labels = reader.namespace(namespace).map(it -> it.getMetadata().getLabels());
    return readOwner(reader)
        .filter(
            it -> {
              var selector =
                  it.getSpec() instanceof SharedSpec shared ? shared.sharedNamespaces() : null;
              return selector != null && labels.filter(selector::matches).isPresent();
            });
  }

  /** A spec that cannot be read shares nothing, and to report it would tell that it exists. */
  private Optional<ChandlerObject<?>> readOwner(ClusterReader reader) {
    try {
      return reader.object(AllKinds.OFFLINE.get(owner.kind()), owner.namespace(), owner.name());
    } catch (Failure unreadable) {
      return Optional.empty();
    }
  }

  /**
   * The two Secrets as they should be, given the Secret that has the name of the owner's. There are
   * none if Chandler does not write that one for the owner.
   *
   * <p>They have only the kind's own keys, since a template may hold anything. The variables are
   * derived anew, since a template's key may be spelled as the same variable as one of the kind's.
   */
  List<Secret> from(Secret source) {
    var adopter = source.getMetadata().getAnnotations().get(Secrets.ADOPTED_BY);
    if (!Secrets.isMadeFor(source, owner) && !Secrets.mark(owner).equals(adopter)) {
      return List.of();
    }
    var keys = requireNonNull(AllKinds.SHARED_KEYS.get(owner.kind())).names();
    var files = Maps.filterKeys(Secrets.content(source), keys::contains);
    var variables = new TreeMap<String, String>();
    files.forEach((key, value) -> variables.put(Api.variable(key), value));
    return List.of(
        Secrets.of(namespace, filesSecret(owner), files),
        Secrets.of(namespace, variablesSecret(owner), variables));
  }
}
