package dev.chandler.runtime.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.runtime.json.Trees;
import dev.chandler.runtime.store.SharedSecret;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Base64;

/**
 * Writes the CA bundle into webhook configurations. It reads the configuration before it reads the
 * CAs, and writes only if the configuration is unchanged, so no replica can restore an older
 * bundle.
 *
 * @param authorities the Secret in which {@link CertificateManager} keeps the CAs
 */
public record CaBundleWriter(KubernetesClient client, SharedSecret authorities) {
  /** Whether any replica has created a CA yet. Until then, no webhook can be registered. */
  public boolean isEstablished() {
    return CaRotation.read(authorities.read()).isPresent();
  }

  /** Applies a webhook configuration with the current CA bundle, using server-side apply. */
  public void register(HasMetadata configuration, String fieldManager) {
    SharedSecret.retryingConflicts(
        () -> {
          var live = client.resource(configuration).get();
          var wanted = Trees.of(configuration);
          var bundle = bundle();
          wanted
              .path("webhooks")
              .forEach(it -> it.withObjectProperty("clientConfig").put("caBundle", bundle));
          if (live != null) {
            wanted
                .withObjectProperty("metadata")
                .put("resourceVersion", live.getMetadata().getResourceVersion());
          }
          return client
              .resource(Trees.bind(wanted, configuration.getClass()))
              .fieldManager(fieldManager)
              .forceConflicts()
              .serverSideApply();
        });
  }

  /** Updates the CA bundle of a webhook configuration, if the configuration exists. */
  void publish(Class<? extends HasMetadata> kind, String name, String expected) {
    var resource = client.resources(kind).withName(name);
    var _ =
        SharedSecret.retryingConflicts(
            () -> {
              var live = resource.get();
              var webhooks =
                  live == null ? Trees.JSON.missingNode() : Trees.of(live).path("webhooks");
              if (live == null
                  || webhooks.valueStream().allMatch(it -> carries(it, encoded(expected)))) {
                return false;
              }
              var patch = Trees.JSON.createArrayNode();
              patch
                  .addObject()
                  .put("op", "replace")
                  .put("path", "/metadata/resourceVersion")
                  .put("value", live.getMetadata().getResourceVersion());
              var bundle = bundle();
              for (int i = 0; i < webhooks.size(); i++) {
                patch
                    .addObject()
                    .put("op", "add")
                    .put("path", "/webhooks/" + i + "/clientConfig/caBundle")
                    .put("value", bundle);
              }
              resource.patch(PatchContext.of(PatchType.JSON), patch.toString());
              return true;
            });
  }

  private String bundle() {
    return encoded(
        CaRotation.read(authorities.read())
            .orElseThrow(
                () -> new IllegalStateException(authorities + " holds no certificate authority"))
            .bundle());
  }

  private static boolean carries(JsonNode webhook, String bundle) {
    return webhook.path("clientConfig").path("caBundle").asText().equals(bundle);
  }

  private static String encoded(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
  }
}
