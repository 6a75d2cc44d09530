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
 * Tells the API server which authorities to trust. A configuration is read before the authorities
 * are, and written only if it is unchanged, so no one ever puts back an older bundle.
 *
 * @param authorities the Secret that {@link CertificateManager} keeps
 */
public record CaBundleWriter(KubernetesClient client, SharedSecret authorities) {
  /** Whether a replica has made an authority yet. Until then nothing can be registered. */
  public boolean isEstablished() {
    return CaRotation.read(authorities.read()).isPresent();
  }

  /** Applies a webhook configuration with the present bundle, server-side. */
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

  /** Brings the bundle of a configuration up to date, if that exists. */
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
