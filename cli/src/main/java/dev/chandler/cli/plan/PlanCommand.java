package dev.chandler.cli.plan;

import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.cli.input.FileOptions;
import dev.chandler.cli.input.Manifest;
import dev.chandler.cli.options.ClusterOptions;
import dev.chandler.cli.options.CommandFailure;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.install.Manifests;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.KubernetesClientTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code chandler plan}. */
@Command(
    name = "plan",
    description =
        "Shows what manifests would do in the cloud, and changes nothing. The operator plans, so you need no cloud key.")
public final class PlanCommand implements Callable<Integer> {
  private static final int HAS_CHANGES = 3;

  @Spec CommandSpec spec;
  @Mixin FileOptions files = new FileOptions();
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default), json, or markdown for a pull request.")
  PlanText.Format format = PlanText.Format.TEXT;

  @Option(
      names = "--base",
      paramLabel = "DIR",
      description =
          "The manifests as they were. Objects that are only there are planned as deleted.")
  @Nullable Path base;

  @Option(names = "--exit-code", description = "Exits 3 if anything would change.")
  boolean exitCode;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "10m",
      description = "How long to wait. Default: ${DEFAULT-VALUE}.")
  Duration timeout;

  @Override
  public Integer call() {
    var manifests =
        (base == null ? files.read(namespace) : files.readAllowingNone(namespace)).valid();
    var before = base == null ? List.<Manifest>of() : files.readAlso(base, namespace).valid();
    manifests.stream()
        .filter(it -> it.kindType().filter(kind -> !kind.isCloud()).isPresent())
        .forEach(
            it ->
                spec.commandLine()
                    .getErr()
                    .println(
                        "note: "
                            + it
                            + " is not planned; objects are planned against the Accounts in the cluster"));
    var results = new TreeMap<String, List<PlanRequest.Result>>();
    try (var client = cluster.connect(namespace)) {
      proposals(manifests, before, client.getNamespace())
          .forEach((name, objects) -> results.put(name, ask(client, name, objects, manifests)));
    }
    var plan = new PlanText(results);
    spec.commandLine().getOut().println(plan.in(format));
    if (plan.hasErrors()) {
      throw new CommandFailure("some objects could not be planned");
    }
    return exitCode && plan.hasChanges() ? HAS_CHANGES : CommandLine.ExitCode.OK;
  }

  /** By namespace. An object that is in both sets is planned as it now is. */
  private static Map<String, List<Proposal>> proposals(
      List<Manifest> manifests, List<Manifest> before, String defaultNamespace) {
    var all = new LinkedHashMap<ObjectKey, Proposal>();
    BiConsumer<Manifest, Boolean> add =
        (it, kept) -> {
          if (it.kindType().filter(KindType::isCloud).isPresent()) {
            var key = new ObjectKey(it.kind(), it.namespace().orElse(defaultNamespace), it.name());
            all.putIfAbsent(
                key,
                new Proposal(
                    it.kind(),
                    it.name(),
                    kept ? it.desired().withObjectProperty("spec").toString() : null));
          }
        };
    manifests.forEach(it -> add.accept(it, true));
    before.forEach(it -> add.accept(it, false));
    return all.entrySet().stream()
        .collect(
            Collectors.groupingBy(
                it -> it.getKey().namespace(),
                Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  private List<PlanRequest.Result> ask(
      KubernetesClient client, String name, List<Proposal> objects, List<Manifest> manifests) {
    var request = client.resource(create(client, name, objects, manifests));
    try {
      return request
          .waitUntilCondition(
              it -> it != null && it.getStatus() != null, timeout.toSeconds(), TimeUnit.SECONDS)
          .getStatus()
          .results();
    } catch (KubernetesClientTimeoutException e) {
      throw new CommandFailure("the operator did not answer in time. Is it running?");
    } finally {
      request.delete();
    }
  }

  /**
   * A namespace that the manifests would create cannot hold the request, so Chandler's own does.
   */
  private static PlanRequest create(
      KubernetesClient client, String name, List<Proposal> objects, List<Manifest> manifests) {
    try {
      return client.resource(request(name, new PlanRequest.Spec(objects, null))).create();
    } catch (KubernetesClientException e) {
      var declared =
          manifests.stream()
              .filter(
                  it ->
                      e.getCode() == 404 && it.kind().equals("Namespace") && it.name().equals(name))
              .findFirst()
              .orElseThrow(() -> e);
      var labels = new HashMap<>(Map.of("kubernetes.io/metadata.name", name));
      declared
          .tree()
          .at("/metadata/labels")
          .forEachEntry((key, value) -> labels.putIfAbsent(key, value.asText()));
      return client
          .resource(
              request(
                  Manifests.NAMESPACE,
                  new PlanRequest.Spec(objects, new PlanRequest.NewNamespace(name, labels))))
          .create();
    }
  }

  private static PlanRequest request(String namespace, PlanRequest.Spec question) {
    var request = new PlanRequest();
    request.setMetadata(
        new ObjectMetaBuilder().withNamespace(namespace).withGenerateName("plan-").build());
    request.setSpec(question);
    return request;
  }
}
