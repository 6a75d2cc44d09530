package dev.chandler.sdk.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.chandler.runtime.json.Trees;
import dev.chandler.runtime.serving.WebhookAddress;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.OnError;
import dev.chandler.sdk.admission.Admission;
import dev.chandler.sdk.admission.Stage;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchCondition;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfigurationBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfigurationBuilder;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Derives a module's webhook configurations, so that the API server sends only the requests that a
 * binding matches.
 */
public final class Webhooks {
  private static final String NAMESPACE_NAME = "kubernetes.io/metadata.name";

  private Webhooks() {}

  /**
   * Returns a configuration for capabilities that are served {@link AdmissionServer#separately}. It
   * fails closed for the objects that a mutation matches, and does not affect other objects.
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
    var webhooks =
        webhooks(
            AdmissionServer.separately(capabilities),
            Stage.MUTATE,
            new WebhookAddress.Url(url),
            ownNamespace);
    var bundle = Base64.getEncoder().encodeToString(authorityPem.getBytes(UTF_8));
    webhooks.forEach(it -> it.getClientConfig().setCaBundle(bundle));
    return new MutatingWebhookConfigurationBuilder()
        .withMetadata(new ObjectMetaBuilder().withName(name).build())
        .withWebhooks(webhooks)
        .build();
  }

  /** A configuration for each stage that has bindings, with no CA bundle. */
  public static List<HasMetadata> configurations(
      ObjectMeta metadata,
      List<Admission> admissions,
      WebhookAddress address,
      String ownNamespace) {
    var configurations = new ArrayList<HasMetadata>();
    var mutating = webhooks(admissions, Stage.MUTATE, address, ownNamespace);
    if (!mutating.isEmpty()) {
      configurations.add(
          new MutatingWebhookConfigurationBuilder()
              .withMetadata(metadata)
              .withWebhooks(mutating)
              .build());
    }
    var validating = webhooks(admissions, Stage.VALIDATE, address, ownNamespace);
    if (!validating.isEmpty()) {
      configurations.add(
          new ValidatingWebhookConfigurationBuilder()
              .withMetadata(metadata)
              .withWebhooks(validating.stream().map(Webhooks::asValidating).toList())
              .build());
    }
    return configurations;
  }

  private static List<MutatingWebhook> webhooks(
      List<Admission> admissions, Stage stage, WebhookAddress address, String ownNamespace) {
    return admissions.stream()
        .filter(it -> it.stage() == stage && !it.bindings().isEmpty())
        .flatMap(it -> webhooks(it, address, ownNamespace))
        .toList();
  }

  /**
   * Returns a stage's webhook, and a second webhook if some namespaces override the module's
   * failure policy.
   */
  private static Stream<MutatingWebhook> webhooks(
      Admission admission, WebhookAddress address, String ownNamespace) {
    var settings = admission.settings().webhook();
    var closed = settings.onError() == OnError.REJECT;
    var exempt = settings.exemptions().plus(List.of(ownNamespace)).namespaces();
    var others =
        settings.exceptions().entrySet().stream()
            .filter(
                it -> (it.getValue() == OnError.REJECT) != closed && !exempt.contains(it.getKey()))
            .map(Map.Entry::getKey)
            .toList();
    var main =
        webhook(admission, address, closed)
            .withNamespaceSelector(
                new LabelSelectorBuilder()
                    .withMatchExpressions(
                        namespaces(
                            "NotIn", Stream.concat(exempt.stream(), others.stream()).toList()))
                    .build());
    if (others.isEmpty()) {
      return Stream.of(main.build());
    }
    // A namespace selector also matches cluster-scoped objects, which belong to the main webhook.
    var second =
        webhook(admission, address, !closed)
            .withName("exceptions." + main.getName())
            .addNewMatchCondition("has(request.namespace)", "is-in-a-namespace")
            .withNamespaceSelector(
                new LabelSelectorBuilder().withMatchExpressions(namespaces("In", others)).build());
    return Stream.of(main.build(), second.build());
  }

  private static MutatingWebhookBuilder webhook(
      Admission admission, WebhookAddress address, boolean closed) {
    var rules = admission.bindings().stream().map(it -> it.rule()).toList();
    var settings = admission.settings().webhook();
    return new MutatingWebhookBuilder()
        .withName(admission.module() + ".chandler.dev")
        .withAdmissionReviewVersions("v1")
        .withClientConfig(address.at(admission.path()))
        .withRules(rules.stream().map(it -> it.requests()).distinct().toList())
        .withMatchConditions(
            new MatchCondition(
                rules.stream()
                    .map(it -> "(" + it.condition() + ")")
                    .distinct()
                    .collect(joining(" || ")),
                "matches-a-rule"),
            new MatchCondition(settings.exemptions().condition(), "is-not-exempt"))
        .withFailurePolicy(closed ? "Fail" : "Ignore")
        .withReinvocationPolicy("IfNeeded")
        .withSideEffects("NoneOnDryRun")
        .withTimeoutSeconds((int) settings.timeout().toSeconds());
  }

  private static LabelSelectorRequirement namespaces(String operator, List<String> names) {
    return new LabelSelectorRequirement(NAMESPACE_NAME, operator, names);
  }

  private static ValidatingWebhook asValidating(MutatingWebhook webhook) {
    return Trees.bind(Trees.of(webhook).without("reinvocationPolicy"), ValidatingWebhook.class);
  }
}
