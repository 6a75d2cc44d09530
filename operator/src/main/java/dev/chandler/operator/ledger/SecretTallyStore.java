package dev.chandler.operator.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.reconciler.quota.Tally;
import dev.chandler.reconciler.quota.TallyStore;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each tally in a Secret in Chandler's namespace, since the operator already watches Secrets.
 * The text is compressed, so that the shares of 10,000 objects fit.
 */
public record SecretTallyStore(KubernetesClient client) implements TallyStore {
  private static final String KEY = "tally.json.gz";
  private static final String LABEL = Api.GROUP + "/tally";
  private static final String ID = Api.GROUP + "/tally-id";

  @Override
  public ObjectKey keyOf(Tally.Id id) {
    return ObjectKey.secret(Api.NAMESPACE, "tally-" + Json.digest(id.toString()).substring(0, 40));
  }

  @Override
  public Optional<Stored> read(Tally.Id id) {
    return new DirectLookup(client)
        .secret(Api.NAMESPACE, keyOf(id).name())
        .map(
            it ->
                new Stored(
                    unpacked(it.getData().getOrDefault(KEY, "")),
                    it.getMetadata().getResourceVersion()));
  }

  @Override
  public Map<Tally.Id, String> versions() {
    var versions = new HashMap<Tally.Id, String>();
    new SecretPages(client, Api.NAMESPACE)
        .forEach(
            LABEL,
            secret ->
                idOf(secret)
                    .ifPresent(it -> versions.put(it, secret.getMetadata().getResourceVersion())));
    return versions;
  }

  private static Optional<Tally.Id> idOf(Secret secret) {
    return Optional.ofNullable(secret.getMetadata().getAnnotations().get(ID))
        .map(it -> Splitter.on('/').splitToList(it))
        .filter(it -> it.size() == 3)
        .map(it -> new Tally.Id(it.get(0), it.get(1), it.get(2)));
  }

  @Override
  public boolean replace(Tally.Id id, @Nullable String text, @Nullable String expected) {
    var secret =
        client.resource(
            Secrets.of(Api.NAMESPACE, keyOf(id).name(), Map.of())
                .edit()
                .withData(text == null ? Map.of() : Map.of(KEY, packed(text)))
                .editMetadata()
                .addToLabels(LABEL, id.namespace())
                .addToAnnotations(ID, id.toString())
                .withResourceVersion(expected)
                .endMetadata()
                .build());
    try {
      if (text == null) {
        secret.lockResourceVersion(expected).delete();
      } else {
        var _ = expected == null ? secret.create() : secret.update();
      }
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == 409 || (e.getCode() == 404 && expected != null)) {
        return false;
      }
      throw Failure.temporary("The namespace's totals could not be written: " + e.getMessage());
    }
  }

  private static String packed(String text) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /** A tally that someone has damaged has no text, and is counted again. */
  private static String unpacked(String base64) {
    try (var in =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(base64)))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException damaged) {
      return "";
    }
  }
}
