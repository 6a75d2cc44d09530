package dev.chandler.e2e.addon;

import static dev.chandler.e2e.rig.Rig.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.chandler.api.Api;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Fixtures;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One test's Addon, whose name is also that of its namespace and its release. */
public record Trial(Team team, String name, Repository charts) {
  /**
   * Gives a test a Trial in a sandbox that the tests of add-ons share, with widget 1.0.0 and 2.0.0
   * on offer.
   */
  static final class Fixture implements ParameterResolver {
    private static final AtomicInteger COUNT = new AtomicInteger();

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Trial.class;
    }

    @Override
    public Trial resolveParameter(ParameterContext parameter, ExtensionContext context) {
      var store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
      var rig = Fixtures.shared(context, "the sandbox with add-ons", "--addons");
      var charts =
          store.getOrComputeIfAbsent(
              "charts",
              _ ->
                  new Repository("")
                      .publishWidget("1.0.0", Map.of())
                      .publishWidget("2.0.0", Map.of()),
              Repository.class);
      return new Trial(rig, "a%03d".formatted(COUNT.incrementAndGet()), charts);
    }
  }

  Trial(Rig rig, String name, Repository charts) {
    this(new Team(rig, "default"), name, charts);
  }

  static String crd(String group, String kind, String field) {
    return """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %3$ss.%1$s},
         spec: {group: %1$s, scope: Namespaced, names: {kind: %2$s, plural: %3$ss}, versions: [{name: v1, served: true, storage: true,
           schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {%4$s: {type: string}}}}}]}}
        """
        .formatted(group, kind, kind.toLowerCase(Locale.ROOT), field);
  }

  Rig rig() {
    return team.rig();
  }

  KubernetesClient kube() {
    return rig().kube();
  }

  /** Creates the namespace, as someone else would. */
  Team there() {
    return new Team(rig(), name);
  }

  /** Where its Secrets and ConfigMaps of values go. */
  Team home() {
    return new Team(rig(), Api.ADDON_NAMESPACE);
  }

  String manifest(String fields) {
    return Team.manifest(
        "Addon",
        name,
        "{"
            + (fields.contains("chart:") || fields.contains("preset:")
                ? ""
                : charts.widget("1.0.0") + ", ")
            + fields
            + "}");
  }

  /** With widget 1.0.0, unless the fields name a chart or a preset. */
  void declare(String fields) {
    team.apply(manifest(fields));
  }

  Status install(String fields) {
    declare(fields);
    return awaitReady();
  }

  Status awaitReady() {
    return team.awaitReady("Addon", name);
  }

  String await(Reason reason) {
    return team.await("Addon", name, reason);
  }

  /** Waits until its status says this. */
  void awaitWord(String text) {
    eventually()
        .until(
            () -> status().condition(Status.READY).map(Status.Condition::message).orElse(""),
            it -> it.contains(text));
  }

  Status status() {
    return team.status("Addon", name);
  }

  void reconcile() {
    team.reconcile("Addon", name);
  }

  Outcome cli(String command, String fields, String... flags) {
    return team.chandler(
        manifest(fields), command, Lists.asList("-f", "-", flags).toArray(String[]::new));
  }

  /** Runs kubectl in its namespace, which must succeed. */
  void kubectl(String... arguments) {
    rig().kubectl(Lists.asList("-n", name, arguments).toArray(String[]::new)).ok();
  }

  Outcome helm(String... arguments) {
    return rig()
        .run(
            "",
            Stream.concat(
                    Stream.of(Rig.TOOLS.resolve("bin/helm").toString(), "-n", name),
                    Stream.of(arguments))
                .toList());
  }

  /** Installs widget 1.0.0 as a person would. */
  void installByHand(String... flags) {
    var chart = charts.url("http") + "/widget-1.0.0.tgz";
    helm(Stream.concat(
                Stream.of("upgrade", "--install", name, chart, "--create-namespace"),
                Stream.of(flags))
            .toArray(String[]::new))
        .ok();
  }

  /** The status of each revision. */
  public List<String> history() {
    return kube().secrets().inNamespace(name).withLabel("owner", "helm").list().getItems().stream()
        .map(it -> it.getMetadata().getLabels())
        .sorted(Comparator.comparingInt(it -> Integer.parseInt(it.get("version"))))
        .map(it -> it.get("status"))
        .toList();
  }

  public Map<String, String> settings() {
    return kube().configMaps().inNamespace(name).withName(name).require().getData();
  }

  /** As JSON; a missing node if there is no such object. */
  JsonNode get(String what) {
    var text = rig().kubectl("-n", name, "get", what, "--ignore-not-found", "-o", "json").ok();
    return Json.read(text.isBlank() ? "{}" : "{\"it\": " + text + "}").path("it");
  }

  /** The names of the objects of some kinds in its namespace. */
  List<String> names(String kinds) {
    return rig()
        .kubectl("-n", name, "get", kinds, "-o", "name")
        .ok()
        .lines()
        .map(it -> it.replaceFirst(".*/", ""))
        .toList();
  }
}
