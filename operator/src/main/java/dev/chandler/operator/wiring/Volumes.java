package dev.chandler.operator.wiring;

import static com.google.common.io.Files.simplifyPath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Api;
import dev.chandler.aws.identity.PodToken;
import dev.chandler.operator.environment.Source;
import dev.chandler.sdk.Refusal;
import java.util.List;
import java.util.Optional;

/**
 * Adds volumes and mounts to a pod's JSON. An existing volume with the same name, or mount at the
 * same path, is reused if it has the same content. Otherwise the pod is refused.
 */
record Volumes(ObjectNode spec) {

  static Volumes of(ObjectNode pod) {
    return new Volumes(pod.withObjectProperty("spec"));
  }

  void addSecret(String name, String secret) {
    var volume = spec.objectNode().put("name", name);
    volume.putObject("secret").put("secretName", secret);
    add(volume, "all of Secret " + secret);
  }

  private void addConfigMap(String name, String configMap) {
    var volume = spec.objectNode().put("name", name);
    volume.putObject("configMap").put("name", configMap);
    add(volume, "all of ConfigMap " + configMap);
  }

  /**
   * Adds a binding's volumes. If two sources of a projected volume have the same file, the kubelet
   * uses the later source.
   */
  void addBinding(PodBinding use) {
    if (use.files().isConfigMap()) {
      addConfigMap(use.volume(), use.name());
      return;
    }
    var overlaid = use.keys().overlaid();
    if (overlaid.isEmpty()) {
      addSecret(use.volume(), use.files().name());
      return;
    }
    var volume = spec.objectNode().put("name", use.volume());
    var sources = volume.putObject("projected").putArray("sources");
    sources.addObject().putObject("secret").put("name", use.files().name());
    var items =
        sources
            .addObject()
            .putObject("secret")
            .put("name", use.variables().name())
            .put("optional", true)
            .putArray("items");
    overlaid.forEach(key -> items.addObject().put("key", use.spelling(key)).put("path", key));
    add(volume, "all of " + use.files());
    var secret = Api.certificatesSecret(use.kind(), use.name());
    var certificates = spec.objectNode().put("name", use.certificatesVolume());
    certificates.putObject("secret").put("secretName", secret).put("optional", true);
    add(certificates, "all of Secret " + secret);
  }

  void addToken(PodToken token) {
    add(token.asVolume(), "a token for " + token.audience());
  }

  boolean has(String name) {
    return !named(name).isMissingNode();
  }

  /**
   * Mounts a volume read-only. Refuses a container that has another mount inside the path, because
   * that mount would hide one of the volume's files.
   */
  void mount(ObjectNode container, String volume, String path) {
    var wanted = asFolder(path);
    var isMounted = false;
    for (var mount : container.path("volumeMounts")) {
      var folder = asFolder(mount.path("mountPath").asText());
      if (!folder.startsWith(wanted)) {
        continue;
      }
      var isWhole =
          (mount.path("subPath").asText("") + mount.path("subPathExpr").asText("")).isEmpty();
      if (!folder.equals(wanted)
          || !isWhole
          || !gives(named(mount.path("name").asText()), named(volume))) {
        throw new Refusal(
            "container \"%s\" mounts \"%s\" at %s, which would hide what Chandler puts in %s; remove that mount, or move it"
                .formatted(
                    container.path("name").asText(),
                    mount.path("name").asText(),
                    mount.path("mountPath").asText(),
                    path));
      }
      isMounted = true;
    }
    if (!isMounted) {
      container
          .withArrayProperty("volumeMounts")
          .addObject()
          .put("name", volume)
          .put("mountPath", path)
          .put("readOnly", true);
    }
  }

  private void add(ObjectNode wanted, String content) {
    var name = wanted.path("name").asText();
    if (!has(name)) {
      spec.withArrayProperty("volumes").add(wanted);
    } else if (!gives(named(name), wanted)) {
      throw new Refusal(
          "volume \""
              + name
              + "\" has the name that Chandler needs for "
              + content
              + ", and holds something else; rename it");
    }
  }

  /**
   * Whether an existing volume provides the wanted content. File modes and token lifetimes may
   * differ.
   */
  private static boolean gives(JsonNode present, JsonNode wanted) {
    if (wholeSource(wanted).isPresent()) {
      return wholeSource(present).equals(wholeSource(wanted));
    }
    return !tokens(wanted).isEmpty() && tokens(present).containsAll(tokens(wanted));
  }

  private static Optional<Source> wholeSource(JsonNode volume) {
    var holder = volume.has("projected") ? volume.at("/projected/sources/0") : volume;
    var isConfigMap = holder.has("configMap");
    var source = holder.path(isConfigMap ? "configMap" : "secret");
    return Optional.of(source.path("secretName").asText(source.path("name").asText()))
        .filter(name -> !name.isEmpty() && source.path("items").isEmpty())
        .map(isConfigMap ? Source::configMap : Source::secret);
  }

  private static List<List<String>> tokens(JsonNode volume) {
    return volume
        .at("/projected/sources")
        .valueStream()
        .filter(it -> it.has("serviceAccountToken"))
        .map(it -> it.get("serviceAccountToken"))
        .map(it -> List.of(it.path("audience").asText(), it.path("path").asText()))
        .toList();
  }

  private JsonNode named(String name) {
    return PodJson.find(spec, "volumes", "name", name).orElse(spec.missingNode());
  }

  private static String asFolder(String path) {
    var isPlain =
        path.startsWith("/") && !path.endsWith("/") && !path.contains("//") && !path.contains("/.");
    return (isPlain ? path : simplifyPath("/" + path)) + "/";
  }
}
