package dev.chandler.operator.charts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.chandler.api.Api;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.operator.environment.Content;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.environment.Sources;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.PodBinding;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What manifests tell of a pod's sources: the values of the Secrets and ConfigMaps among them, and
 * the keys that its bindings will have.
 */
record FileSources(Map<ObjectKey, Manifest> declared, String namespace, List<PodBinding> uses)
    implements Sources {
  /** The variables that an Identity gives with every delivery. */
  private static final List<String> REGION = List.of("AWS_REGION", "AWS_DEFAULT_REGION");

  @Override
  public Content read(Source source) {
    var manifest = declared.get(source.in(namespace));
    if (manifest != null) {
      return valuesOf(manifest, source);
    }
    return uses.stream()
        .flatMap(it -> keysOf(it, source).stream())
        .findFirst()
        .orElse(Content.None.UNREADABLE);
  }

  private static Content valuesOf(Manifest manifest, Source source) {
    var values = new TreeMap<String, String>();
    try {
      manifest
          .tree()
          .path("data")
          .forEachEntry(
              (key, value) ->
                  values.put(
                      key, source.isConfigMap() ? value.asText("") : decode(value.asText(""))));
    } catch (IllegalArgumentException encryptedOrMalformed) {
      return Content.None.UNREADABLE;
    }
    manifest
        .tree()
        .path("stringData")
        .forEachEntry((key, value) -> values.put(key, value.asText("")));
    return new Content.Values(values);
  }

  private static String decode(String base64) {
    return new String(Base64.getDecoder().decode(base64.replaceAll("[\r\n]", "")), UTF_8);
  }

  private Optional<Content> keysOf(PodBinding use, Source source) {
    var own = AllKinds.KEYS.get(use.kind());
    if (own == null || !List.of(use.files(), use.variables()).contains(source)) {
      return Optional.empty();
    }
    var templated =
        Stream.ofNullable(declared.get(use.keyIn(namespace)))
            .filter(_ -> use.shared().isEmpty())
            .flatMap(it -> it.writtenSpec().at("/secret/template").propertyStream())
            .map(Map.Entry::getKey);
    var keys = Stream.concat(own.names().stream(), templated);
    if (source.equals(use.variables())) {
      keys =
          Stream.concat(
              keys.filter(it -> !isCertificate(it)).map(Api::variable),
              REGION.stream().filter(_ -> use.isIdentity()));
    }
    return Optional.of(new Content.Keys(keys.collect(toSet())));
  }

  private static boolean isCertificate(String key) {
    return key.equals("ca.crt") || key.equals("db.ca_cert");
  }
}
