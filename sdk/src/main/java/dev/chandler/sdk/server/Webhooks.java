package dev.chandler.sdk.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.chandler.sdk.Capability;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfigurationBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfigBuilder;
import java.net.URI;
import java.util.Base64;
import java.util.List;

/** Derives the API server's side of a set of capabilities. */
public final class Webhooks {
  private static final int TIMEOUT_SECONDS = 10;

  private Webhooks() {}

  /**
   * A configuration that fails closed for the objects that a rule matches, and lets all others by.
   *
   * @param url where the API server finds the {@link AdmissionServer}
   * @param ownNamespace exempt, like kube-system, so that the webhook cannot block its own recovery
   */
  public static MutatingWebhookConfiguration configuration(
      String name,
      List<Capability> capabilities,
      URI url,
      String authorityPem,
      String ownNamespace) {
    var exempt =
        new LabelSelectorBuilder()
            .addNewMatchExpression()
            .withKey("kubernetes.io/metadata.name")
            .withOperator("NotIn")
            .withValues("kube-system", ownNamespace)
            .endMatchExpression()
            .build();
    var caBundle = Base64.getEncoder().encodeToString(authorityPem.getBytes(UTF_8));
    return new MutatingWebhookConfigurationBuilder()
        .withMetadata(new ObjectMetaBuilder().withName(name).build())
        .withWebhooks(
            capabilities.stream().map(each -> webhook(each, url, caBundle, exempt)).toList())
        .build();
  }

  private static MutatingWebhook webhook(
      Capability capability, URI url, String caBundle, LabelSelector namespaces) {
    var condition =
        capability.rules().stream()
            .map(rule -> "(" + rule.condition() + ")")
            .collect(joining(" || "));
    return new MutatingWebhookBuilder()
        .withName(capability.name() + ".chandler.dev")
        .withAdmissionReviewVersions("v1")
        .withClientConfig(
            new WebhookClientConfigBuilder()
                .withUrl(url.resolve(AdmissionServer.path(capability)).toString())
                .withCaBundle(caBundle)
                .build())
        .withRules(capability.rules().stream().map(rule -> rule.requests()).distinct().toList())
        .addNewMatchCondition(condition, "matches-a-rule")
        .withNamespaceSelector(namespaces)
        .withFailurePolicy("Fail")
        .withReinvocationPolicy("IfNeeded")
        .withSideEffects("None")
        .withTimeoutSeconds(TIMEOUT_SECONDS)
        .build();
  }
}
