package dev.chandler.cli.apply;

import com.google.common.base.Joiner;
import dev.chandler.api.CloudObject;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code chandler status}. */
@Command(
    name = "status",
    description =
        "Shows the graph from pods to cloud resources: what is done, and what is waiting on what.")
public final class StatusCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();

  enum Format {
    TEXT,
    JSON,
    MERMAID
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default), json, or mermaid for a flowchart of the links.")
  Format format = Format.TEXT;

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Shows every namespace.")
  boolean all;

  @Option(
      names = "--retained",
      description =
          "Lists retained resources instead: those whose object has been deleted. For administrators.")
  boolean retained;

  @Override
  public void run() {
    if (retained && format == Format.MERMAID) {
      throw new ParameterException(
          spec.commandLine(), "--retained gives a list, not a graph; use -o text or -o json");
    }
    var out = spec.commandLine().getOut();
    try (var client = cluster.connect(namespace.given())) {
      if (retained) {
        showRetained(Retained.list(client, all), out);
        return;
      }
      var objects =
          StatusCollector.shownTypes().stream()
              .flatMap(type -> list(client, type).stream())
              .toList();
      var rows =
          new StatusCollector(new ListedLookup(objects, new DirectLookup(client))).graph(objects);
      if (format != Format.TEXT) {
        out.println(format == Format.JSON ? Row.json(rows) : Mermaid.of(rows));
        return;
      }
      if (!rows.isEmpty()) {
        Tree.on(out).withNotes().finish(rows);
      }
      if (!all && rows.stream().allMatch(row -> row.namespace().isEmpty())) {
        out.println(
            "Nothing in namespace "
                + client.getNamespace()
                + " uses Chandler. Try --namespace, or --all-namespaces.");
      }
    }
  }

  private void showRetained(List<Retained> kept, PrintWriter out) {
    if (format == Format.JSON) {
      out.println(Json.pretty(Map.of("items", kept)).strip());
    } else {
      out.println(
          kept.isEmpty()
              ? "Nothing is retained" + (all ? "" : " in this namespace. Try --all-namespaces.")
              : Joiner.on('\n').join(kept));
    }
  }

  private <T extends HasMetadata> List<T> list(KubernetesClient client, Class<T> type) {
    try {
      return (all ? client.resources(type).inAnyNamespace() : client.resources(type))
          .list()
          .getItems();
    } catch (KubernetesClientException e) {
      if (e.getCode() == 404) {
        throw new CommandFailure("Chandler is not installed in this cluster");
      }
      // An app team need not be allowed to see Accounts, or every kind of workload.
      if (e.getCode() == 403 && !CloudObject.class.isAssignableFrom(type)) {
        return List.of();
      }
      throw e;
    }
  }
}
