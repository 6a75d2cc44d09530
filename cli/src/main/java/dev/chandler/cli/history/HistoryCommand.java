package dev.chandler.cli.history;

import dev.chandler.api.Api;
import dev.chandler.api.HistoryRequest;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.cli.options.OutputOption;
import dev.chandler.cli.options.RequestClient;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code chandler history}. */
@Command(
    name = "history",
    description =
        "Shows each change to an object, even a deleted one: when, what, who asked, who approved, and the result.")
public final class HistoryCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin OutputOption output = new OutputOption();

  @Parameters(paramLabel = "KIND/NAME", description = "The object, such as bucket/uploads.")
  ObjectName name;

  @Option(
      names = "--earlier",
      description =
          "Includes earlier namespaces of the same name. Like a deleted namespace, that is for administrators.")
  boolean earlier;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "1m",
      description = "How long to wait for the operator. Default: ${DEFAULT-VALUE}.")
  Duration timeout;

  @Override
  public void run() {
    if (!name.name().matches(Api.OBJECT_NAME) || name.name().length() > Api.MAX_NAME_LENGTH) {
      throw new CommandFailure("no object can be named " + name.name());
    }
    try (var client = cluster.connect(namespace.given())) {
      var answer = ask(client);
      if (!answer.error().isEmpty()) {
        throw new CommandFailure(answer.error());
      }
      if (answer.entries().isEmpty()) {
        throw new CommandFailure(
            "there is no history of "
                + name
                + (name.kind().isCloud() ? " in namespace " + client.getNamespace() : ""));
      }
      spec.commandLine()
          .getOut()
          .println(
              output.isJson()
                  ? Json.pretty(Map.of("entries", answer.entries(), "dropped", answer.dropped()))
                      .strip()
                  : new HistoryText(answer).text());
    }
  }

  private HistoryRequest.Answer ask(KubernetesClient client) {
    var isForAdministrators = !name.kind().isCloud() || earlier || hasGone(client);
    var question =
        new HistoryRequest.Spec(
            name.kind().name(),
            name.name(),
            isForAdministrators && name.kind().isCloud() ? client.getNamespace() : null);
    try {
      return new RequestClient(
              client, isForAdministrators ? Api.NAMESPACE : client.getNamespace(), timeout)
          .ask(new HistoryRequest(), question);
    } catch (KubernetesClientException e) {
      if (isForAdministrators && e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
        throw new CommandFailure(
            "only an administrator may read the history of a cluster-scoped object, or of a namespace that has been deleted: "
                + ClusterOptions.describe(e));
      }
      throw e;
    }
  }

  /** A namespace that is being deleted takes no request. A tenant may be unable to look it up. */
  private static boolean hasGone(KubernetesClient client) {
    try {
      var found = client.namespaces().withName(client.getNamespace()).get();
      return found == null || found.isMarkedForDeletion();
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
        return false;
      }
      throw e;
    }
  }
}
