package dev.chandler.e2e.addon;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.addons.BuiltInPresets;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Installs a chart under a preset, and compares what that assumes with what the cluster then has.
 */
final class PresetCheck {
  private final Trial addon;
  private final Path chart;
  private final List<String> lines = new ArrayList<>();
  private String namespace;

  /** A port of a pod. */
  private record Target(JsonNode pod, int port) {}

  PresetCheck(Rig rig, Repository charts, String preset, Path chart) {
    this.addon = new Trial(rig, preset, charts);
    this.chart = chart;
  }

  /** A line for each finding, which starts with ok, FAIL or note. */
  List<String> run() throws IOException {
    var defaults =
        BuiltInPresets.entry(addon.name())
            .map(BuiltInPresets.Entry::defaults)
            .orElseGet(() -> addon.get("preset/addon." + addon.name()).at("/spec/defaults"));
    var tags = new TreeMap<String, String>();
    defaults
        .at("/valuePaths/imageTags")
        .fieldNames()
        .forEachRemaining(it -> tags.put(it, "v99.0." + tags.size()));
    if (defaults.at("/valuePaths").has("serviceMonitor")) {
      Stream.of("ServiceMonitor", "PodMonitor")
          .forEach(it -> addon.team().apply(Trial.crd("monitoring.coreos.com", it, "unused")));
    }
    install(addon.charts().publish(chart), tags, defaults.has("role"));
    checkWorkloads();
    checkRoles();
    checkPolicies();
    checkCallers(defaults.at("/valuePaths").has("serviceMonitor"));
    var rendered = helm("manifest") + helm("hooks");
    tags.forEach(
        (component, tag) ->
            check(
                rendered.contains(":" + tag),
                "the image tag of " + component + " reaches an image"));
    var before = addon.team().events(addon.name());
    addon.reconcile();
    check(
        addon.team().events(addon.name()).stream()
            .noneMatch(it -> !before.contains(it) && it.matches("\\w+ (Drifted|Applying).*")),
        "a second look finds nothing to change");
    return lines;
  }

  /** The node runs nothing, so Helm does not wait, and what never becomes ready is only noted. */
  private void install(JsonNode about, Map<String, String> tags, boolean hasRole) {
    addon.declare(
        "preset: %s, helm: {wait: false}, imageTags: %s, chart: {repository: '%s', name: %s, version: '%s'}%s"
            .formatted(
                addon.name(),
                Json.write(tags),
                addon.charts().url("http"),
                about.get("name").asText(),
                about.get("version").asText(),
                hasRole ? ", role: {delivery: WebIdentity}" : ""));
    var status =
        eventually()
            .until(
                addon::status,
                it ->
                    it.is(Status.READY)
                        || it.is(Status.STALLED)
                        || message(it)
                            .matches(
                                "Waiting for (APIService|Deployment|DaemonSet|StatefulSet) .*"));
    assertThat(status.is(Status.STALLED)).as(message(status)).isFalse();
    namespace = status.name().replaceFirst("/.*", "");
    lines.add(
        "ok    "
            + about.get("name").asText()
            + " "
            + about.get("version").asText()
            + " is installed in "
            + namespace);
  }

  private void checkWorkloads() {
    for (var workload : list("deployments,daemonsets,statefulsets")) {
      var conditions =
          eventually()
              .until(
                  () -> podsOf(workload).findAny().map(_ -> "").orElseGet(() -> refusals(workload)),
                  Objects::nonNull);
      check(conditions.isEmpty(), "the pods of " + name(workload) + " are admitted" + conditions);
    }
    if (!addon.status().is(Status.READY)) {
      addon.reconcile();
      Optional.of(addon.status())
          .filter(it -> !it.is(Status.READY))
          .ifPresent(it -> lines.add("note  " + message(it)));
    }
  }

  /** Null while there is neither a pod nor a refusal. */
  private String refusals(JsonNode workload) {
    return list("events").stream()
        .filter(
            it ->
                it.path("reason").asText().equals("FailedCreate")
                    && it.at("/involvedObject/name").asText().startsWith(name(workload))
                    && it.path("message").asText().contains("PodSecurity"))
        .map(it -> ": " + it.path("message").asText())
        .findFirst()
        .orElse(null);
  }

  private void checkRoles() {
    for (var identity : list("identities")) {
      var account = identity.at("/spec/serviceAccount").asText();
      var annotated =
          list("serviceaccounts").stream()
              .anyMatch(
                  it ->
                      name(it).equals(account)
                          && it.at("/metadata/annotations")
                              .path("eks.amazonaws.com/role-arn")
                              .equals(identity.at("/status/roleArn")));
      var pods =
          list("pods").stream()
              .filter(it -> it.at("/spec/serviceAccountName").asText().equals(account))
              .toList();
      check(annotated, "the service account " + account + " has the role, whose trust STS accepts");
      check(
          !pods.isEmpty()
              && pods.stream()
                  .allMatch(it -> it.toString().contains(name(identity) + "-identity-env")),
          "the pods of " + account + " are given it");
    }
  }

  private void checkPolicies() {
    for (var policy : list("networkpolicies")) {
      for (var port : policy.at("/spec/ingress/0/ports")) {
        var pods = selected(policy.at("/spec/podSelector/matchLabels"));
        check(
            pods.anyMatch(
                it ->
                    portsOf(it)
                        .anyMatch(each -> each.path("containerPort").equals(port.get("port")))),
            name(policy) + " selects a pod with port " + port.get("port"));
      }
    }
  }

  /** From the other side: all that the API server and Prometheus are told to call is admitted. */
  private void checkCallers(boolean isScraped) {
    var called =
        list("validatingwebhookconfigurations,mutatingwebhookconfigurations,apiservices,crds")
            .stream()
            .flatMap(it -> it.findValues("service").stream())
            .filter(it -> it.path("namespace").asText().equals(namespace))
            .map(it -> List.of(it.path("name").asText(), it.path("port").asText("443")))
            .distinct();
    called.forEach(
        it ->
            checkAdmitted(
                "allow-control-plane",
                "the API server's calls of " + it.getFirst(),
                list("services").stream()
                    .filter(service -> name(service).equals(it.getFirst()))
                    .flatMap(service -> behind(service, it.getLast()))));
    if (!isScraped) {
      return;
    }
    var monitors = list("servicemonitors,podmonitors");
    check(!monitors.isEmpty(), "monitoring is switched on");
    for (var monitor : monitors) {
      var selector = monitor.at("/spec/selector");
      var endpoint =
          monitor
              .path("spec")
              .path(monitor.at("/spec").has("endpoints") ? "endpoints" : "podMetricsEndpoints")
              .path(0);
      var targets =
          endpoint.has("port") && monitor.path("kind").asText().equals("ServiceMonitor")
              ? list("services").stream()
                  .filter(it -> matches(it, selector.path("matchLabels")))
                  .flatMap(it -> behind(it, endpoint.get("port").asText()))
              : selected(selector.path("matchLabels"))
                  .flatMap(
                      it ->
                          target(it, endpoint.path(endpoint.has("port") ? "port" : "targetPort")));
      checkAdmitted("allow-monitoring", "the scrapes of " + name(monitor), targets);
    }
  }

  private void checkAdmitted(String purpose, String what, Stream<Target> targets) {
    var policies =
        list("networkpolicies").stream().filter(it -> name(it).contains(purpose)).toList();
    var all = targets.toList();
    Predicate<Target> isAdmitted =
        it ->
            policies.stream()
                .anyMatch(
                    policy ->
                        matches(it.pod(), policy.at("/spec/podSelector/matchLabels"))
                            && policy
                                .at("/spec/ingress/0/ports")
                                .findValuesAsText("port")
                                .contains("" + it.port()));
    check(
        !all.isEmpty() && all.stream().allMatch(isAdmitted),
        purpose + " admits " + what + ", at " + all.stream().map(Target::port).distinct().toList());
  }

  private Stream<Target> behind(JsonNode service, String port) {
    return service
        .at("/spec/ports")
        .valueStream()
        .filter(
            it -> it.path("name").asText().equals(port) || it.path("port").asText().equals(port))
        .flatMap(
            it ->
                selected(service.at("/spec/selector"))
                    .flatMap(pod -> target(pod, it.get("targetPort"))));
  }

  private static Stream<Target> target(JsonNode pod, JsonNode port) {
    return port.isNumber()
        ? Stream.of(new Target(pod, port.asInt()))
        : portsOf(pod)
            .filter(it -> it.path("name").equals(port))
            .map(it -> new Target(pod, it.path("containerPort").asInt()));
  }

  private static Stream<JsonNode> portsOf(JsonNode pod) {
    return pod.at("/spec/containers").valueStream().flatMap(it -> it.path("ports").valueStream());
  }

  private Stream<JsonNode> podsOf(JsonNode workload) {
    return selected(workload.at("/spec/selector/matchLabels"));
  }

  private Stream<JsonNode> selected(JsonNode labels) {
    return list("pods").stream().filter(it -> matches(it, labels));
  }

  private static boolean matches(JsonNode object, JsonNode labels) {
    return labels
        .propertyStream()
        .allMatch(it -> object.at("/metadata/labels").path(it.getKey()).equals(it.getValue()));
  }

  private List<JsonNode> list(String kinds) {
    return Json.read(addon.rig().kubectl("-n", namespace, "get", kinds, "-o", "json").ok())
        .path("items")
        .valueStream()
        .toList();
  }

  private String helm(String part) {
    return addon.helm("get", part, addon.name(), "-n", namespace).ok();
  }

  private static String name(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  private static String message(Status status) {
    return status.condition(Status.READY).map(Status.Condition::message).orElse("");
  }

  private void check(boolean holds, String claim) {
    lines.add((holds ? "ok    " : "FAIL  ") + claim);
  }
}
