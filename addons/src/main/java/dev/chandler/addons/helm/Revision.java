package dev.chandler.addons.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.manifests.document.Merge;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Helm's record of one revision: a Secret that holds JSON, compressed and in Base64. Helm has no
 * command to unlock a pending revision or to drop an object from one, so this class edits the
 * Secret.
 */
final class Revision {
  /**
   * The label with the digest of the inputs. Its value ends in the revision's number, because a
   * revision that someone makes by hand inherits the labels of the previous one.
   */
  static final String INPUTS = Api.GROUP + "/inputs";

  static final String ATTEMPT = Api.GROUP + "/attempt";

  /**
   * The label that holds the revision's own number if the revision must be rolled back on failure.
   */
  static final String ROLLS_BACK = Api.GROUP + "/rolls-back";

  private final JsonNode secret;
  private final Supplier<ObjectNode> record = Suppliers.memoize(this::decode);

  Revision(JsonNode secret) {
    this.secret = secret;
  }

  int number() {
    return Integer.parseInt(label("version"));
  }

  String status() {
    return label("status");
  }

  String label(String key) {
    return secret.at("/metadata/labels").path(key).asText();
  }

  Instant created() {
    return Instant.parse(secret.at("/metadata/creationTimestamp").asText());
  }

  boolean isPending() {
    return status().startsWith("pending-") || status().equals("uninstalling");
  }

  boolean isMadeByChandler() {
    return label(INPUTS).endsWith("." + number());
  }

  boolean isMadeFrom(String inputs) {
    return label(INPUTS).equals(inputs + "." + number());
  }

  /**
   * Whether the revision failed and must be rolled back. A revision that was only interrupted is
   * run again instead.
   */
  boolean awaitsRollback() {
    return label(ROLLS_BACK).equals(label("version"))
        && status().equals("failed")
        && failure().isPresent();
  }

  /** Returns the digest of the inputs that the revision was made from. */
  String inputs() {
    return label(INPUTS).replaceFirst("\\.\\d+$", "");
  }

  /** Returns why the revision's install or upgrade failed, or empty if it did not fail. */
  Optional<String> failure() {
    var description = record.get().at("/info/description").asText();
    var cause = description.replaceFirst("^(Release|Upgrade) \"[^\"]+\" failed: ", "");
    return Optional.of(cause).filter(it -> !it.equals(description));
  }

  /** Returns the chart's name and version. */
  String chart() {
    var metadata = record.get().at("/chart/metadata");
    return metadata.path("name").asText() + " " + metadata.path("version").asText();
  }

  /** Returns the revision's values, merged over the chart's defaults. */
  JsonNode values() {
    var whole = record.get().deepCopy();
    var defaults = whole.at("/chart/values");
    var given = whole.path("config");
    return Merge.deep(
        defaults.isObject() ? defaults : whole.objectNode(),
        given.isObject() ? given : whole.objectNode());
  }

  String manifest() {
    return record.get().path("manifest").asText();
  }

  Hooks hooks(Kube kube, ReleaseId place) {
    return new Hooks(
        record
            .get()
            .path("hooks")
            .valueStream()
            .flatMap(
                it -> ReleaseManifest.objectsIn(it.path("manifest").asText(), kube, place).stream())
            .toList());
  }

  void relabel(Kube kube, String key, String value) {
    kube.patch(id(), Map.of("metadata", Map.of("labels", Map.of(key, value))));
  }

  /**
   * Rewrites the revision for Helm's next command. A pending revision is marked as failed.
   *
   * @param manifest replaces the revision's manifest
   */
  void rewrite(Kube kube, String manifest) {
    if (!isPending() && manifest.equals(manifest())) {
      return;
    }
    var edited = record.get().deepCopy().put("manifest", manifest);
    var status = isPending() ? "failed" : status();
    if (isPending()) {
      edited
          .withObjectProperty("info")
          .put("status", status)
          .put("description", "Interrupted while " + status());
    }
    var metadata =
        Map.of(
            "resourceVersion",
            secret.at("/metadata/resourceVersion").asText(),
            "labels",
            Map.of("status", status));
    kube.patch(id(), Map.of("metadata", metadata, "data", Map.of("release", encode(edited))));
  }

  void delete(Kube kube) {
    var object = id().blank();
    object.withObjectProperty("metadata").set("uid", secret.at("/metadata/uid"));
    kube.delete(object);
  }

  private ObjectId id() {
    return new ObjectId(
        "v1",
        "Secret",
        secret.at("/metadata/namespace").asText(),
        secret.at("/metadata/name").asText());
  }

  private ObjectNode decode() {
    var base64 = Base64.getDecoder();
    try (var json =
        new GZIPInputStream(
            new ByteArrayInputStream(
                base64.decode(base64.decode(secret.at("/data/release").asText()))))) {
      return Json.read(new String(json.readAllBytes(), UTF_8), ObjectNode.class);
    } catch (IOException | IllegalArgumentException e) {
      throw Failure.permanent(
          Reason.StateConflict,
          "Helm's record in " + id() + " cannot be read",
          "Restore or delete it.");
    }
  }

  private static String encode(JsonNode record) {
    var bytes = new ByteArrayOutputStream();
    try (var zipped = new GZIPOutputStream(bytes)) {
      zipped.write(record.toString().getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(Base64.getEncoder().encode(bytes.toByteArray()));
  }
}
