package dev.chandler.operator.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.CleanupRequest;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.reconciler.history.Histories;
import dev.chandler.reconciler.history.History;
import dev.chandler.reconciler.history.Stamps;
import dev.chandler.runtime.serving.WebhookAddress;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperationsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notes who writes or deletes one of Chandler's objects. It never denies a request, and the API
 * server goes on without it if it fails. A policy module could not promise that, since the SDK
 * denies what it cannot read.
 */
public record StampingWebhook(KubernetesClient client, Histories histories) implements HttpHandler {
  private static final Logger LOG = LoggerFactory.getLogger(StampingWebhook.class);
  private static final int TIMEOUT_SECONDS = 5;

  /**
   * Leaves out the operator's own writes, which change only finalizers, and the deletion of a
   * request, which has no history.
   */
  private static final String MATTERS =
      """
      request.operation == 'DELETE' \
      ? oldObject != null && !has(oldObject.metadata.deletionTimestamp) && request.resource.resource != '%s' \
      : oldObject == null || object.?spec != oldObject.?spec || object.metadata.?annotations != oldObject.metadata.?annotations"""
          .formatted(CleanupRequest.PLURAL);

  /** The resources whose writes are stamped. */
  public static List<String> resources() {
    return Stream.concat(
            AllKinds.OFFLINE.stream().map(KindType::plural), Stream.of(CleanupRequest.PLURAL))
        .toList();
  }

  /**
   * Any pod can reach the webhook, and no admission policy can check what a deletion leaves in the
   * history. So the path is a secret, which shows that the caller has read the configuration.
   */
  public String path() {
    return "/stamp/" + histories.key().sign("webhook/stamp");
  }

  public MutatingWebhook registration(WebhookAddress address) {
    return new MutatingWebhookBuilder()
        .withName("asked-by." + Api.GROUP)
        .withAdmissionReviewVersions("v1")
        .withClientConfig(address.at(path()))
        .withRules(
            new RuleWithOperationsBuilder()
                .withApiGroups(Api.GROUP)
                .withApiVersions(Api.VERSION)
                .withOperations("CREATE", "UPDATE", "DELETE")
                .withResources(resources())
                .build())
        .addNewMatchCondition(MATTERS, "asks-for-something")
        .withFailurePolicy("Ignore")
        .withReinvocationPolicy("IfNeeded")
        .withSideEffects("NoneOnDryRun")
        .withTimeoutSeconds(TIMEOUT_SECONDS)
        .build();
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] answer;
      try {
        answer = answer(ObjectWrite.read(exchange.getRequestBody())).getBytes(UTF_8);
      } catch (IOException | RuntimeException e) {
        // The message is left out, since it may quote the object.
        LOG.warn("Could not note who asked for a change: {}", e.getClass().getSimpleName());
        exchange.sendResponseHeaders(HttpURLConnection.HTTP_INTERNAL_ERROR, -1);
        return;
      }
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, answer.length);
      exchange.getResponseBody().write(answer);
    }
  }

  private String answer(ObjectWrite write) {
    var response = new HashMap<String, Object>(Map.of("uid", write.uid(), "allowed", true));
    var sent = write.sent();
    if (sent.isPresent()) {
      response.put("patchType", "JSONPatch");
      response.put("patch", Base64.getEncoder().encodeToString(patch(write, sent.get())));
    } else if (!write.isDryRun()) {
      noteDeletion(write, write.old().orElseThrow());
    }
    return Json.write(
        Map.of(
            "apiVersion", "admission.k8s.io/v1", "kind", "AdmissionReview", "response", response));
  }

  private byte[] patch(ObjectWrite write, ObjectMeta sent) {
    var stamps =
        Stamps.afterWrite(
            write.old().orElse(null),
            sent,
            write.changesSpec(),
            write.user(),
            histories.clock().instant());
    var annotations = "/metadata/annotations";
    var own = annotations + "/" + Annotations.ASKED_BY.replace("/", "~1");
    List<Map<String, Object>> operations;
    if (stamps.equals(sent.getAnnotations().getOrDefault(Annotations.ASKED_BY, ""))) {
      operations = List.of();
    } else if (stamps.isEmpty()) {
      operations = List.of(Map.of("op", "remove", "path", own));
    } else if (write.sentAnnotations()) {
      operations = List.of(Map.of("op", "add", "path", own, "value", stamps));
    } else {
      operations =
          List.of(
              Map.of(
                  "op", "add", "path", annotations, "value", Map.of(Annotations.ASKED_BY, stamps)));
    }
    return Json.write(operations).getBytes(UTF_8);
  }

  private void noteDeletion(ObjectWrite write, ObjectMeta old) {
    var namespaceUid =
        Optional.of(old.getNamespace())
            .filter(it -> !it.isEmpty())
            .map(it -> client.namespaces().withName(it).require().getMetadata().getUid());
    var object = new ObjectKey(write.oldKind(), old.getNamespace(), old.getName());
    histories.deleting(
        new History.Key(object, namespaceUid.orElse("")), old.getUid(), write.user());
  }
}
