package dev.chandler.addons;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.api.Addon;
import dev.chandler.api.AddonRole;
import dev.chandler.api.Api;
import dev.chandler.api.Delivery;
import dev.chandler.api.NetworkRules;
import dev.chandler.aws.Kiam;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The objects around a release. */
final class SupportingObjects {
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\$\\{(partition|accountId|region|cluster)}");
  private static final String RBAC = "rbac.authorization.k8s.io";

  private SupportingObjects() {}

  static Map<String, Map<String, String>> namespaceLabels(ResolvedAddon layout) {
    var labels = new TreeMap<>(layout.spec().namespaceLabels());
    labels.putIfAbsent("name", layout.namespace());
    labels.put(Addon.LABEL, layout.name());
    return layout.keepsNamespace() ? Map.of("labels", labels) : Map.of();
  }

  /** Escaped and anchored, since kiam takes a match anywhere in a role's ARN. */
  static Map<String, Map<String, String>> permitted(
      ResolvedAddon layout, List<ServiceAccountRole> roles) {
    var pattern =
        roles.stream()
            .filter(it -> it.delivery() == Delivery.Secret)
            .map(it -> "^" + it.arn().replaceAll("[.+]", "\\\\$0") + "$")
            .collect(joining("|"));
    return layout.keepsNamespace()
        ? Map.of("annotations", Map.of(Kiam.PERMITTED, pattern.isEmpty() ? "^$" : pattern))
        : Map.of();
  }

  static List<ObjectNode> identities(ResolvedAddon layout, ClusterFacts facts) {
    return layout.holders().stream()
        .map(
            holder -> {
              var spec =
                  identitySpec(layout.role().orElseThrow(), facts::named)
                      .put("account", layout.account().name())
                      .put("serviceAccount", holder.serviceAccount());
              return object(
                  layout,
                  Api.API_VERSION,
                  "Identity",
                  layout.identityOf(holder),
                  Map.of("spec", spec));
            })
        .toList();
  }

  /** The facts are names and ids, which need no escaping in JSON. */
  static ObjectNode identitySpec(AddonRole role, UnaryOperator<String> facts) {
    var text =
        PLACEHOLDER
            .matcher(Json.write(role))
            .replaceAll(it -> Matcher.quoteReplacement(facts.apply(it.group(1))));
    var spec = Json.read(text, ObjectNode.class);
    return role.roleArn() == null
        ? spec.retain("delivery", "policies", "statements", "access")
        : spec.retain("delivery", "roleArn");
  }

  /** RBAC, and the network policies with default-deny last, so that nothing is cut off between. */
  static List<ObjectNode> policies(ResolvedAddon layout) {
    var objects = new ArrayList<ObjectNode>();
    if (!layout.spec().rbac().isEmpty()) {
      var name = "addon-" + layout.name();
      var subject =
          Map.of(
              "kind",
              "ServiceAccount",
              "namespace",
              layout.namespace(),
              "name",
              layout.serviceAccount());
      objects.add(
          object(layout, RBAC + "/v1", "Role", name, Map.of("rules", layout.spec().rbac())));
      objects.add(
          object(
              layout,
              RBAC + "/v1",
              "RoleBinding",
              name,
              Map.of(
                  "roleRef",
                  Map.of("apiGroup", RBAC, "kind", "Role", "name", name),
                  "subjects",
                  List.of(subject))));
    }
    layout.network().ifPresent(it -> objects.addAll(networkPolicies(layout, it)));
    return objects;
  }

  private static List<ObjectNode> networkPolicies(ResolvedAddon layout, NetworkRules rules) {
    var policies =
        Lists.<ObjectNode>newArrayList(
            policy(
                layout,
                "allow-namespace",
                Map.of(),
                List.of(Map.of("from", List.of(Map.of("podSelector", Map.of()))))));
    if (!rules.metricsPorts().isEmpty()) {
      var scraper =
          Map.of(
              "kubernetes.io/metadata.name",
              requireNonNullElse(rules.monitoringNamespace(), "monitoring"));
      policies.add(
          policy(
              layout,
              "allow-monitoring",
              Map.of(),
              ingress(
                  List.of(Map.of("namespaceSelector", Map.of("matchLabels", scraper))),
                  rules.metricsPorts())));
    }
    // The API server is no pod, so only an address range, or no source at all, can admit it.
    var sources =
        rules.controlPlane().stream().map(it -> Map.of("ipBlock", Map.of("cidr", it))).toList();
    for (int i = 0; i < rules.webhooks().size(); i++) {
      var webhook = rules.webhooks().get(i);
      policies.add(
          policy(
              layout,
              "allow-control-plane" + (i == 0 ? "" : "-" + (i + 1)),
              Map.of("matchLabels", webhook.podLabels()),
              ingress(sources, List.of(webhook.port()))));
    }
    policies.add(policy(layout, "default-deny", Map.of(), List.of()));
    return policies;
  }

  private static List<?> ingress(List<?> sources, List<Integer> ports) {
    var open = ports.stream().map(it -> Map.of("protocol", "TCP", "port", it)).toList();
    return List.of(
        sources.isEmpty() ? Map.of("ports", open) : Map.of("from", sources, "ports", open));
  }

  private static ObjectNode policy(
      ResolvedAddon layout, String purpose, Map<String, ?> pods, List<?> ingress) {
    var spec =
        new HashMap<String, Object>(Map.of("podSelector", pods, "policyTypes", List.of("Ingress")));
    if (!ingress.isEmpty()) {
      spec.put("ingress", ingress);
    }
    return object(
        layout,
        "networking.k8s.io/v1",
        "NetworkPolicy",
        layout.name() + "-" + purpose,
        Map.of("spec", spec));
  }

  /** What Flux has synced is orphaned, never deleted, when the sync itself goes. */
  static List<ObjectNode> sync(ResolvedAddon layout) {
    var git = layout.spec().git();
    if (git == null) {
      return List.of();
    }
    var interval = requireNonNullElse(git.interval(), "5m");
    var source =
        new HashMap<String, Object>(
            Map.of(
                "url",
                requireNonNull(git.url()),
                "interval",
                interval,
                "ref",
                Map.of("branch", requireNonNullElse(git.branch(), "main"))));
    if (git.secret() != null) {
      source.put("secretRef", Map.of("name", git.secret()));
    }
    var kustomization =
        Map.of(
            "sourceRef", Map.of("kind", "GitRepository", "name", layout.name()),
            "path", requireNonNullElse(git.path(), "./"),
            "interval", interval,
            "prune", requireNonNullElse(git.prune(), true),
            "deletionPolicy", "Orphan");
    return List.of(
        object(
            layout,
            "source.toolkit.fluxcd.io/v1",
            "GitRepository",
            layout.name(),
            Map.of("spec", source)),
        object(
            layout,
            "kustomize.toolkit.fluxcd.io/v1",
            "Kustomization",
            layout.name(),
            Map.of("spec", kustomization)));
  }

  private static ObjectNode object(
      ResolvedAddon layout, String apiVersion, String kind, String name, Map<String, ?> fields) {
    return new ObjectId(apiVersion, kind, layout.namespace(), name)
        .blank()
        .setAll(Json.read(Json.write(fields), ObjectNode.class));
  }
}
