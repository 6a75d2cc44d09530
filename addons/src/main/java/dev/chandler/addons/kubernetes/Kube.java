package dev.chandler.addons.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import com.google.common.net.UrlEscapers;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The one gateway to the API server for objects of any kind, as JSON. It caches which kinds are
 * served, so create a new one for each piece of work.
 */
public final class Kube {
  private static final Duration DEADLINE = Duration.ofMinutes(2);
  private static final int PAGE = 200;

  /** The result of a dry-run write. */
  sealed interface DryRun {
    record Accepted(ObjectNode object) implements DryRun {}

    /** The API server's own validation rejected a field, before any policy was consulted. */
    record Invalid(Failure refusal) implements DryRun {}
  }

  private final KubernetesClient client;
  private final Map<String, JsonNode> resources = new HashMap<>();

  public Kube(KubernetesClient client) {
    this.client = client;
  }

  public boolean serves(ObjectId id) {
    return resource(id).isPresent();
  }

  /** Whether the object's kind is namespaced. Returns empty if the kind is not served. */
  public Optional<Boolean> isNamespaced(ObjectId id) {
    return resource(id).map(it -> it.path("namespaced").asBoolean());
  }

  /** Whether the object's kind has a status subresource. */
  boolean hasStatus(ObjectId id) {
    return resource(id)
        .map(it -> it.path("name").asText() + "/status")
        .filter(name -> resources(id).anyMatch(it -> it.path("name").asText().equals(name)))
        .isPresent();
  }

  /** Returns the Kubernetes version, such as v1.34.3. */
  public String version() {
    return read("version").orElseThrow().path("gitVersion").asText();
  }

  /** Every group and version but the core one. */
  public List<String> apiVersions() {
    return read("apis").orElseThrow().findValuesAsText("groupVersion").stream().distinct().toList();
  }

  /** Returns the object, or empty if it does not exist or its kind is not served. */
  public Optional<ObjectNode> get(ObjectId id) {
    return serves(id) ? read(path(id)) : Optional.empty();
  }

  /** Lists the objects of a kind that are in a namespace and match a label selector. */
  public List<JsonNode> list(String apiVersion, String kind, String namespace, String selector) {
    var query = "?labelSelector=" + UrlEscapers.urlFormParameterEscaper().escape(selector);
    return read(collection(new ObjectId(apiVersion, kind, namespace, "")) + query).stream()
        .flatMap(it -> it.path("items").valueStream())
        .toList();
  }

  /**
   * Visits the objects of a kind, reading a page at a time. An empty namespace means all
   * namespaces.
   */
  void forEach(String apiVersion, String kind, String namespace, Consumer<JsonNode> visit) {
    var path =
        collection(new ObjectId(apiVersion, kind, namespace, "")) + "?limit=" + PAGE + "&continue=";
    var token = "";
    do {
      var page = read(path + UrlEscapers.urlFormParameterEscaper().escape(token));
      page.ifPresent(it -> it.path("items").forEach(visit));
      token = page.map(it -> it.at("/metadata/continue").asText()).orElse("");
    } while (!token.isEmpty());
  }

  /** Applies an object server-side, forcing conflicts with other field managers. */
  ObjectNode apply(JsonNode object, String manager) {
    return written(object, applying(object, manager, ""));
  }

  DryRun tryApply(JsonNode object, String manager) {
    return dryRun(object, applying(object, manager, "&dryRun=All"));
  }

  /** Replaces a whole object, if its resourceVersion is unchanged. */
  void update(JsonNode object, String manager) {
    var _ = written(object, updating(object, manager, ""));
  }

  DryRun tryUpdate(JsonNode object, String manager) {
    return dryRun(object, updating(object, manager, "&dryRun=All"));
  }

  void create(JsonNode object, String manager) {
    var _ = written(object, creating(object, "?fieldManager=" + manager));
  }

  /**
   * Whether a create would succeed if the name were free. The API server checks the name last, so a
   * 409 on a dry run means that every other check passed.
   */
  boolean couldCreate(JsonNode object) {
    return answer(ObjectId.of(object).toString(), creating(object, "?dryRun=All")).code() == 409;
  }

  /** Applies a JSON merge patch. */
  public void patch(ObjectId id, Object patch) {
    var request = request(path(id)).patch("application/merge-patch+json", Json.write(patch));
    var _ = send(id.toString(), request);
  }

  /** Deletes an object, if its UID is still the one that was read. */
  public void delete(JsonNode live) {
    var id = ObjectId.of(live);
    var options =
        Map.of(
            "propagationPolicy",
            "Background",
            "preconditions",
            Map.of("uid", live.at("/metadata/uid").asText()));
    var _ = send(id.toString(), request(path(id)).delete("application/json", Json.write(options)));
  }

  private HttpRequest.Builder applying(JsonNode object, String manager, String more) {
    return request(path(ObjectId.of(object)) + "?force=true&fieldManager=" + manager + more)
        .patch("application/apply-patch+yaml", object.toString());
  }

  private HttpRequest.Builder updating(JsonNode object, String manager, String more) {
    return request(path(ObjectId.of(object)) + "?fieldManager=" + manager + more)
        .put("application/json", object.toString());
  }

  private HttpRequest.Builder creating(JsonNode object, String query) {
    return request(collection(ObjectId.of(object)) + query)
        .post("application/json", object.toString());
  }

  private ObjectNode written(JsonNode object, HttpRequest.Builder request) {
    var id = ObjectId.of(object);
    return answer(id.toString(), request).written();
  }

  private DryRun dryRun(JsonNode object, HttpRequest.Builder request) {
    var answer = answer(ObjectId.of(object).toString(), request);
    return answer.namesInvalidField()
        ? new DryRun.Invalid(answer.failure())
        : new DryRun.Accepted(answer.written());
  }

  private Optional<JsonNode> resource(ObjectId id) {
    return resources(id)
        .filter(
            it ->
                it.path("kind").asText().equals(id.kind())
                    && !it.path("name").asText().contains("/"))
        .findFirst();
  }

  private Stream<JsonNode> resources(ObjectId id) {
    return resources
        .computeIfAbsent(
            id.apiVersion(),
            _ -> read(root(id)).map(it -> it.path("resources")).orElse(MissingNode.getInstance()))
        .valueStream();
  }

  private static String root(ObjectId id) {
    return (id.group().isEmpty() ? "api/" : "apis/") + id.apiVersion();
  }

  private String collection(ObjectId id) {
    var resource =
        resource(id)
            .orElseThrow(
                () ->
                    Failure.inProgress(
                        "Waiting for the cluster to serve "
                            + id.kind()
                            + " in "
                            + id.apiVersion()));
    return root(id)
        + (resource.path("namespaced").asBoolean() && !id.namespace().isEmpty()
            ? "/namespaces/" + escaped(id.namespace())
            : "")
        + "/"
        + resource.path("name").asText();
  }

  private String path(ObjectId id) {
    return collection(id) + "/" + escaped(id.name());
  }

  private static String escaped(String segment) {
    return UrlEscapers.urlPathSegmentEscaper().escape(segment);
  }

  private Optional<ObjectNode> read(String path) {
    return send("/" + path, request(path));
  }

  private HttpRequest.Builder request(String path) {
    return client
        .getHttpClient()
        .newHttpRequestBuilder()
        .uri(URI.create(client.getMasterUrl().toString().replaceFirst("/?$", "/") + path))
        .timeout(1, TimeUnit.MINUTES);
  }

  /** Sends a request, and returns the object in the response, or empty for a 404. */
  private Optional<ObjectNode> send(String subject, HttpRequest.Builder request) {
    return answer(subject, request).object();
  }

  /**
   * Sends a request with an overall deadline. The client's own timeout covers only the wait for the
   * response headers.
   */
  private ApiResponse answer(String subject, HttpRequest.Builder request) {
    try {
      var response =
          client
              .getHttpClient()
              .sendAsync(request.build(), String.class)
              .orTimeout(DEADLINE.toSeconds(), TimeUnit.SECONDS)
              .join();
      return new ApiResponse(subject, response.code(), String.valueOf(response.body()));
    } catch (CompletionException e) {
      throw Failure.temporary(
          "Kubernetes: "
              + subject
              + ": "
              + (e.getCause() instanceof TimeoutException
                  ? "the call passed its deadline of " + DEADLINE.toSeconds() + " s"
                  : Throwables.getRootCause(e).getMessage()));
    }
  }
}
