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

/**
 * Builds the objects that accompany a release: namespace metadata, Identities, RBAC, network
 * policies and Flux's objects.
 */
final class SupportingObjects {
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\$\\{(partition|accountId|region|cluster)}");
  private static final String RBAC = "rbac.authorization.k8s.io";

  private SupportingObjects() {}

  static Map<String, Map<String, String>> namespaceLabels(ResolvedAddon resolved) {
    var labels = new TreeMap<>(resolved.spec().namespaceLabels());
    labels.putIfAbsent("name", resolved.namespace());
    labels.put(Addon.LABEL, resolved.name());
    return resolved.keepsNamespace() ? Map.of("labels", labels) : Map.of();
  }

  /**
   * Returns kiam's namespace annotation. Each ARN is escaped and anchored, because kiam accepts a
   * match anywhere in a role's ARN.
   */
  static Map<String, Map<String, String>> permitted(
      ResolvedAddon resolved, List<ServiceAccountRole> roles) {
    var pattern =
        roles.stream()
            .filter(it -> it.delivery() == Delivery.Secret)
            .map(it -> "^" + it.arn().replaceAll("[.+]", "\\\\$0") + "$")
            .collect(joining("|"));
    return resolved.keepsNamespace()
        ? Map.of("annotations", Map.of(Kiam.PERMITTED, pattern.isEmpty() ? "^$" : pattern))
        : Map.of();
  }

  static List<ObjectNode> identities(ResolvedAddon resolved, ClusterFacts facts) {
    return resolved.holders().stream()
        .map(
            holder -> {
              var spec =
                  identitySpec(resolved.role().orElseThrow(), facts::named)
                      .put("account", resolved.account().name())
                      .put("serviceAccount", holder.serviceAccount());
              return object(
                  resolved,
                  Api.API_VERSION,
                  "Identity",
                  resolved.identityOf(holder),
                  Map.of("spec", spec));
            })
        .toList();
  }

  /**
   * Builds an Identity's spec, with the role's placeholders filled in. Their values are names and
   * ids, which need no escaping in JSON.
   */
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

  /**
   * Returns the RBAC objects and the network policies. The default-deny policy comes last, so that
   * no traffic is cut off while the others are being created.
   */
  static List<ObjectNode> policies(ResolvedAddon resolved) {
    var objects = new ArrayList<ObjectNode>();
    if (!resolved.spec().rbac().isEmpty()) {
      var name = "addon-" + resolved.name();
      var subject =
          Map.of(
              "kind",
              "ServiceAccount",
              "namespace",
              resolved.namespace(),
              "name",
              resolved.serviceAccount());
      objects.add(
          object(resolved, RBAC + "/v1", "Role", name, Map.of("rules", resolved.spec().rbac())));
      objects.add(
          object(
              resolved,
              RBAC + "/v1",
              "RoleBinding",
              name,
              Map.of(
                  "roleRef",
                  Map.of("apiGroup", RBAC, "kind", "Role", "name", name),
                  "subjects",
                  List.of(subject))));
    }
    resolved.network().ifPresent(it -> objects.addAll(networkPolicies(resolved, it)));
    return objects;
  }

  private static List<ObjectNode> networkPolicies(ResolvedAddon resolved, NetworkRules rules) {
    var policies =
        Lists.<ObjectNode>newArrayList(
            policy(
                resolved,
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
              resolved,
              "allow-monitoring",
              Map.of(),
              ingress(
                  List.of(Map.of("namespaceSelector", Map.of("matchLabels", scraper))),
                  rules.metricsPorts())));
    }
    // The API server is not a pod, so a policy can allow it only by IP range, or
    // by allowing every source.
    var sources =
        rules.controlPlane().stream().map(it -> Map.of("ipBlock", Map.of("cidr", it))).toList();
    for (int i = 0; i < rules.webhooks().size(); i++) {
      var webhook = rules.webhooks().get(i);
      policies.add(
          policy(
              resolved,
              "allow-control-plane" + (i == 0 ? "" : "-" + (i + 1)),
              Map.of("matchLabels", webhook.podLabels()),
              ingress(sources, List.of(webhook.port()))));
    }
    policies.add(policy(resolved, "default-deny", Map.of(), List.of()));
    return policies;
  }

  private static List<?> ingress(List<?> sources, List<Integer> ports) {
    var open = ports.stream().map(it -> Map.of("protocol", "TCP", "port", it)).toList();
    return List.of(
        sources.isEmpty() ? Map.of("ports", open) : Map.of("from", sources, "ports", open));
  }

  private static ObjectNode policy(
      ResolvedAddon resolved, String purpose, Map<String, ?> pods, List<?> ingress) {
    var spec =
        new HashMap<String, Object>(Map.of("podSelector", pods, "policyTypes", List.of("Ingress")));
    if (!ingress.isEmpty()) {
      spec.put("ingress", ingress);
    }
    return object(
        resolved,
        "networking.k8s.io/v1",
        "NetworkPolicy",
        resolved.name() + "-" + purpose,
        Map.of("spec", spec));
  }

  /**
   * Returns Flux's GitRepository and Kustomization. If the Kustomization is deleted, the objects
   * that Flux has synced are orphaned, never deleted.
   */
  static List<ObjectNode> sync(ResolvedAddon resolved) {
    var git = resolved.spec().git();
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
            "sourceRef", Map.of("kind", "GitRepository", "name", resolved.name()),
            "path", requireNonNullElse(git.path(), "./"),
            "interval", interval,
            "prune", requireNonNullElse(git.prune(), true),
            "deletionPolicy", "Orphan");
    return List.of(
        object(
            resolved,
            "source.toolkit.fluxcd.io/v1",
            "GitRepository",
            resolved.name(),
            Map.of("spec", source)),
        object(
            resolved,
            "kustomize.toolkit.fluxcd.io/v1",
            "Kustomization",
            resolved.name(),
            Map.of("spec", kustomization)));
  }

  private static ObjectNode object(
      ResolvedAddon resolved, String apiVersion, String kind, String name, Map<String, ?> fields) {
    return new ObjectId(apiVersion, kind, resolved.namespace(), name)
        .blank()
        .setAll(Json.read(Json.write(fields), ObjectNode.class));
  }
}
