package dev.chandler.addons;

import com.google.common.collect.Streams;
import com.google.common.net.InetAddresses;
import dev.chandler.api.AddonRole;
import dev.chandler.api.AddonSpec;
import dev.chandler.api.Api;
import dev.chandler.api.ChartSource;
import dev.chandler.api.GitSync;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.NetworkRules;
import dev.chandler.api.ValuePaths;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.identity.IdentityKind;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.manifests.schema.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Validates an Addon's spec without looking at the cluster. */
final class AddonRules {
  private static final String LABEL_VALUE = "([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?";
  private static final String LABEL_KEY = "([a-z0-9]([a-z0-9.-]*[a-z0-9])?/)?(?=.)" + LABEL_VALUE;

  private static final Set<String> OWN_NAMESPACES = Set.of(Api.NAMESPACE, Api.ADDON_NAMESPACE);

  private AddonRules() {}

  /** Checks the rules that also apply to a partial spec, such as a Preset's defaults. */
  static List<Problem> ofAnyPart(AddonSpec spec) {
    var rules = new SpecRules();
    var resolved = new ResolvedAddon("", spec);
    rules.refuseIf(
        OWN_NAMESPACES.contains(resolved.namespace()), "spec.namespace", "is Chandler's own");
    rules.refuseIf(
        !resolved.keepsNamespace() && spec.namespace() == null,
        "spec.createNamespace",
        "can be false only with spec.namespace");
    spec.namespaceLabels()
        .forEach(
            (key, value) ->
                rules.refuseIf(
                    !value.matches(LABEL_VALUE),
                    "spec.namespaceLabels." + key,
                    "is not a label's value: up to 63 letters, digits and ._-"));
    spec.namespaceLabels()
        .keySet()
        .forEach(
            key ->
                rules.refuseIf(
                    !key.matches(LABEL_KEY),
                    "spec.namespaceLabels." + key,
                    "is not a label's key, such as tier or example.com/tier"));
    rules.requireEach(
        "spec.valuesFrom",
        spec.valuesFrom(),
        it -> (it.secret() == null) != (it.configMap() == null),
        "needs exactly one of secret and configMap");
    rules.requireEach(
        "spec.dependsOn",
        spec.dependsOn(),
        it -> it.matches(AddonSpec.DNS_LABEL),
        "is not an Addon's name");
    rules.refuseAll(resolved.ignoreDrift().problems());
    rules.requireEach(
        "spec.rbac",
        spec.rbac(),
        it ->
            Streams.concat(it.resources().stream(), it.verbs().stream()).noneMatch(String::isBlank),
        "has an empty resource or verb");
    rules.refuseIf(
        spec.cluster() != null && !spec.cluster().matches("[A-Za-z0-9][\\w-]*"),
        "spec.cluster",
        "takes letters, digits and _-");
    var options = resolved.flags().options();
    rules.refuseIf(
        Boolean.TRUE.equals(options.reuseValues()) && Boolean.TRUE.equals(options.resetValues()),
        "spec.helm.reuseValues",
        "cannot go with resetValues");
    rules.refuseIf(
        Boolean.TRUE.equals(options.rollbackOnFailure()) && Boolean.FALSE.equals(options.waits()),
        "spec.helm.rollbackOnFailure",
        "needs wait");
    rules.requireEach(
        "spec.valuePaths.serviceMonitor",
        resolved.paths().serviceMonitor(),
        it -> it.matches(ValuePaths.PATH),
        "must be keys with dots between them");
    resolved
        .paths()
        .imageTags()
        .forEach(
            (key, paths) ->
                rules.requireEach(
                    "spec.valuePaths.imageTags." + key,
                    paths,
                    it -> it.matches(ValuePaths.PATH),
                    "must be keys with dots between them"));
    resolved.network().ifPresent(it -> checkNetwork(rules, it));
    resolved.role().ifPresent(it -> checkRole(rules, it));
    return rules.problems();
  }

  static List<Problem> ofWhole(String name, AddonSpec spec) {
    var rules = new SpecRules().refuseAll(ofAnyPart(spec));
    var resolved = new ResolvedAddon(name, spec);
    rules.refuseIf(
        !name.matches(AddonSpec.DNS_LABEL) || name.length() > AddonSpec.MAX_NAME_LENGTH,
        "metadata.name",
        "takes up to " + AddonSpec.MAX_NAME_LENGTH + " lower-case letters, digits and hyphens");
    rules.refuseIf(
        spec.namespace() == null && OWN_NAMESPACES.contains(name),
        "metadata.name",
        "is that of Chandler's own namespace");
    checkChart(rules, spec.chart(), resolved);
    rules.refuseIf(spec.git() != null && spec.git().url() == null, "spec.git.url", "is required");
    Optional.ofNullable(spec.git())
        .filter(it -> it.secret() == null)
        .map(GitSync::url)
        .ifPresent(
            it ->
                rules.refuseIf(
                    it.startsWith("ssh:"), "spec.git.secret", "is required with an ssh:// URL"));
    var components = resolved.paths().imageTags().keySet();
    spec.imageTags().keySet().stream()
        .filter(it -> !components.contains(it))
        .forEach(
            it ->
                rules.refuse(
                    "spec.imageTags." + it,
                    components.isEmpty()
                        ? "needs its path in spec.valuePaths.imageTags"
                        : "unknown component" + Spelling.advice(it, components)));
    var accounts = resolved.holders().stream().map(AddonRole.Holder::serviceAccount).toList();
    rules.refuseIf(
        Set.copyOf(accounts).size() < accounts.size(),
        "spec.role.alsoFor",
        "names a service account twice");
    return rules.problems();
  }

  private static void checkChart(
      SpecRules rules, @Nullable ChartSource chart, ResolvedAddon resolved) {
    if (chart == null) {
      rules.refuse("spec.chart", "is required, unless spec.preset has one");
      return;
    }
    rules.refuseIf(chart.repository() == null, "spec.chart.repository", "is required");
    rules.refuseIf(chart.name() == null, "spec.chart.name", "is required");
    rules.refuseIf(chart.version() == null, "spec.chart.version", "is required");
    rules.refuseIf(
        Boolean.TRUE.equals(resolved.flags().options().verify()) && chart.credentials() == null,
        "spec.helm.verify",
        "needs spec.chart.credentials, with the key keyring");
  }

  private static void checkNetwork(SpecRules rules, NetworkRules network) {
    rules.requireEach(
        "spec.networkPolicies.metricsPorts",
        network.metricsPorts(),
        it -> it >= 1 && it <= 65_535,
        "is not a port");
    rules.requireEach(
        "spec.networkPolicies.controlPlane",
        network.controlPlane(),
        AddonRules::isCidr,
        "is not a CIDR range, such as 10.0.0.0/16");
  }

  private static boolean isCidr(String text) {
    var address = text.replaceFirst("/.*", "");
    return text.matches("[^/]+/\\d{1,3}")
        && InetAddresses.isInetAddress(address)
        && Integer.parseInt(text.substring(address.length() + 1))
            <= (address.contains(":") ? 128 : 32);
  }

  private static void checkRole(SpecRules rules, AddonRole role) {
    var standIns = Map.of("partition", "aws", "accountId", "123456789012");
    var identity =
        Json.convert(
            SupportingObjects.identitySpec(role, it -> standIns.getOrDefault(it, it)),
            IdentitySpec.class);
    IdentityKind.problemsOf(identity)
        .forEach(it -> rules.refuse(it.field().replaceFirst("spec", "spec.role"), it.message()));
  }
}
