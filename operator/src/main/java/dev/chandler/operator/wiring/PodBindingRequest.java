package dev.chandler.operator.wiring;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.schema.Spelling;
import dev.chandler.operator.environment.PodContents;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.sharing.SharedCopy;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * The bindings that a pod's annotations request.
 *
 * @param containers the names of the containers to wire; empty for all containers that were not
 *     injected
 */
public record PodBindingRequest(
    List<PodBinding> uses, List<Variable> variables, List<String> containers) {
  public static final String USES = Annotations.USES;
  public static final String ENV = Api.GROUP + "/env";
  public static final String OVERRIDE = Api.GROUP + "/override-env";
  public static final String KEEP = Api.GROUP + "/keep-env";
  public static final String CONTAINERS = Api.GROUP + "/containers";
  public static final String DEBUG = Api.GROUP + "/debug-containers";

  /**
   * The limit on annotation entries times containers, far above what any real pod needs. It bounds
   * the webhook's work, which grows with the square of this number.
   */
  private static final int MAX_WIRING = 2000;

  private static final String NAME =
      "[a-z0-9](?:[a-z0-9.-]{0," + (Api.MAX_NAME_LENGTH - 2) + "}[a-z0-9])?";
  private static final String NAMESPACE = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?";
  private static final Pattern USE =
      Pattern.compile(
          "(?:(" + NAME + ") *= *)?([A-Za-z]+)/(?:(" + NAMESPACE + ")/)?(" + NAME + ")");
  private static final Pattern VARIABLE =
      Pattern.compile("([A-Za-z_][A-Za-z0-9_.-]*) *= *([A-Za-z0-9_.-]+)");
  private static final Splitter ENTRIES =
      Splitter.on(CharMatcher.anyOf(",\n")).trimResults().omitEmptyStrings();
  private static final List<String> KINDS =
      Stream.concat(
              AllKinds.OFFLINE.stream().filter(KindType::isCloud).map(KindType::name),
              Stream.of(Source.SECRET, Source.CONFIG_MAP))
          .toList();

  /**
   * An extra environment variable for one key of a binding.
   *
   * @param overrides whether it replaces an entry of that name in a container's own {@code env}
   */
  public record Variable(String name, PodBinding use, String key, boolean overrides) {
    /** The annotation that asks for it. */
    public String annotation() {
      return overrides ? OVERRIDE : ENV;
    }
  }

  /** Thrown for an invalid annotation. The message does not include the annotation's name. */
  public static final class Invalid extends RuntimeException {
    private final String annotation;

    private Invalid(String annotation, String message) {
      super(message);
      this.annotation = annotation;
    }

    public String annotation() {
      return annotation;
    }
  }

  /**
   * Reads the annotations of a pod or a pod template.
   *
   * @param namespace the pod's, which a template does not say; empty if it is not known
   * @throws Invalid if an annotation is invalid
   */
  public static PodBindingRequest of(JsonNode pod, String namespace) {
    var annotations = pod.path("metadata").path("annotations");
    var uses =
        ENTRIES
            .splitToStream(annotations.path(USES).asText())
            .map(it -> use(it, namespace))
            .toList();
    checkDistinct(uses);
    var variables = variables(annotations, uses);
    var containers = ENTRIES.splitToList(annotations.path(CONTAINERS).asText());
    var entries = uses.size() + variables.size() + containers.size();
    if ((long) entries * Math.max(1, new PodContents(pod).containers().size()) > MAX_WIRING) {
      throw new Invalid(
          USES, "the annotations' entries times the pod's containers may be at most " + MAX_WIRING);
    }
    var podRequest = new PodBindingRequest(uses, variables, containers);
    if (podRequest.misspellsAContainer(pod)) {
      throw new Invalid(CONTAINERS, podRequest.absentContainer(pod).orElseThrow());
    }
    return podRequest;
  }

  /**
   * Returns a message if the annotation names a container that the pod lacks. A later webhook may
   * still inject that container.
   */
  public Optional<String> absentContainer(JsonNode pod) {
    var present = PodJson.names(new PodContents(pod).containers());
    return containers.stream()
        .filter(it -> !present.contains(it))
        .findFirst()
        .map(
            it -> "there is no container \"" + it + "\"; there are: " + String.join(", ", present));
  }

  /**
   * Whether the annotation names an absent container whose name is very close to that of an
   * unlisted container of the pod. Such a name is taken for a typo, not for a container that will
   * be injected.
   */
  private boolean misspellsAContainer(JsonNode pod) {
    if (containers.isEmpty()) {
      return false;
    }
    var present = PodJson.names(new PodContents(pod).containers());
    var leftOut =
        PodJson.names(PodJson.ownContainers(pod)).stream()
            .filter(it -> !containers.contains(it))
            .toList();
    return containers.stream()
        .filter(it -> !present.contains(it))
        .anyMatch(
            typed ->
                leftOut.stream()
                    .anyMatch(
                        own ->
                            new LevenshteinDistance(typed.length() > 5 ? 2 : 1).apply(typed, own)
                                >= 0));
  }

  /** Whether the pod asks for a variable by this name. */
  boolean namesVariable(String name) {
    return variables.stream().anyMatch(it -> it.name().equals(name));
  }

  /** Returns the variables that the pod means its containers to set for themselves. */
  public static List<String> keptIn(JsonNode pod) {
    return ENTRIES.splitToList(pod.path("metadata").path("annotations").path(KEEP).asText());
  }

  /** This request without the objects of other namespaces. */
  public PodBindingRequest withoutShared() {
    return new PodBindingRequest(
        uses.stream().filter(it -> it.shared().isEmpty()).toList(),
        variables.stream().filter(it -> it.use().shared().isEmpty()).toList(),
        containers);
  }

  /** The copies that a pod in this namespace needs of other namespaces' Secrets. */
  public List<SharedCopy> copiesIn(String namespace) {
    return uses.stream()
        .flatMap(it -> it.shared().stream())
        .distinct()
        .map(it -> new SharedCopy(it, namespace))
        .toList();
  }

  /** The names of the containers to wire. */
  public List<String> wiredIn(JsonNode pod) {
    return PodJson.names(chosenIn(pod));
  }

  /** The containers to wire, init containers included. */
  List<ObjectNode> chosenIn(JsonNode pod) {
    return containers.isEmpty()
        ? PodJson.ownContainers(pod)
        : new PodContents(pod)
            .containers().stream()
                .filter(it -> containers.contains(it.path("name").asText()))
                .toList();
  }

  /**
   * Returns the ephemeral containers to wire, which are only those that the debug annotation names.
   */
  static List<ObjectNode> debuggersIn(JsonNode pod) {
    var names = ENTRIES.splitToList(pod.path("metadata").path("annotations").path(DEBUG).asText());
    return pod.path("spec")
        .path("ephemeralContainers")
        .valueStream()
        .filter(it -> names.contains(it.path("name").asText()))
        .map(ObjectNode.class::cast)
        .toList();
  }

  private static PodBinding use(String entry, String ownNamespace) {
    var parts = USE.matcher(entry);
    if (!parts.matches()) {
      throw new Invalid(
          USES,
          "\""
              + entry
              + "\" is not kind/name or kind/namespace/name, with names in lower case and perhaps alias= before it");
    }
    var kind =
        KINDS.stream()
            .filter(parts.group(2)::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () ->
                    new Invalid(
                        USES,
                        "a pod cannot use the kind \""
                            + parts.group(2)
                            + "\"; it can use: "
                            + String.join(", ", KINDS).toLowerCase(Locale.ROOT)));
    var namespace = requireNonNullElse(parts.group(3), "");
    var name = parts.group(4);
    if (!namespace.isEmpty() && !AllKinds.SHARED_KEYS.containsKey(kind)) {
      throw new Invalid(
          USES,
          "\"%s\" names a namespace, which only these kinds may: %s. Declare the %s in the pod's namespace, and write %s/%s"
              .formatted(
                  entry,
                  String.join(", ", AllKinds.SHARED_KEYS.keySet()).toLowerCase(Locale.ROOT),
                  kind,
                  parts.group(2),
                  name));
    }
    return new PodBinding(
        requireNonNullElse(parts.group(1), name),
        kind,
        namespace.equals(ownNamespace) ? "" : namespace,
        name);
  }

  private static void checkDistinct(List<PodBinding> uses) {
    var byPrefix = new HashMap<String, PodBinding>();
    for (var use : uses) {
      var other = byPrefix.put(Api.variable(use.binding()), use);
      if (other != null) {
        throw new Invalid(
            USES,
            other
                + " and "
                + use
                + " are both bound as \""
                + use.binding()
                + "\"; rename one with alias=kind/name");
      }
    }
    if (uses.stream().filter(PodBinding::isIdentity).count() > 1) {
      throw new Invalid(
          USES, "a pod can use one Identity, since AWS SDKs read one set of credentials");
    }
  }

  private static List<Variable> variables(JsonNode annotations, List<PodBinding> uses) {
    var byName = new LinkedHashMap<String, Variable>();
    for (var annotation : List.of(ENV, OVERRIDE)) {
      for (var entry : ENTRIES.split(annotations.path(annotation).asText())) {
        var variable = variable(annotation, entry, uses);
        if (byName.put(variable.name(), variable) != null) {
          throw new Invalid(annotation, "the pod sets " + variable.name() + " twice");
        }
      }
    }
    return List.copyOf(byName.values());
  }

  /**
   * Parses {@code VARIABLE=binding.key}. Binding names and keys may both contain dots, so the
   * longest binding name that matches wins.
   */
  private static Variable variable(String annotation, String entry, List<PodBinding> uses) {
    var parts = VARIABLE.matcher(entry);
    if (!parts.matches()) {
      throw new Invalid(annotation, "\"" + entry + "\" is not VARIABLE=binding.key");
    }
    var source = parts.group(2);
    var use =
        uses.stream()
            .filter(
                it ->
                    source.startsWith(it.binding() + ".")
                        && source.length() > it.binding().length() + 1)
            .max(Comparator.comparingInt(it -> it.binding().length()))
            .orElseThrow(
                () ->
                    new Invalid(
                        annotation,
                        "\""
                            + source
                            + "\" is not binding.key for any binding in "
                            + USES
                            + nearestBinding(source, uses)));
    return new Variable(
        parts.group(1),
        use,
        source.substring(use.binding().length() + 1),
        annotation.equals(OVERRIDE));
  }

  private static String nearestBinding(String source, List<PodBinding> uses) {
    var names = uses.stream().map(PodBinding::binding).toList();
    var typed = source.replaceFirst("\\..*", "");
    return names.isEmpty() || names.contains(typed) ? "" : Spelling.advice(typed, names);
  }
}
