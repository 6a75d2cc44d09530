package dev.chandler.cli.move;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.chandler.api.Api;
import dev.chandler.api.CleanupRequest;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.cli.options.ObjectName;
import dev.chandler.cli.options.Timeouts;
import dev.chandler.core.Change;
import dev.chandler.core.CommandFailure;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code forget} and {@code purge} share: they send a CleanupRequest, and show its answer. */
final class CleanupOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Mixin NamespaceOption namespace = new NamespaceOption();
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Parameters(paramLabel = "KIND/NAME", description = "The deleted object, such as bucket/uploads.")
  ObjectName name;

  @Option(
      names = "--approve",
      paramLabel = "PLAN_ID",
      description =
          "Approves the plan that an earlier run has shown. You need the RBAC verb approve.")
  @Nullable String approve;

  @Option(
      names = "--account-id",
      paramLabel = "ID",
      description = "The AWS account, if the name has records in several.")
  @Nullable String accountId;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "30m",
      description = "How long to wait. Default: ${DEFAULT-VALUE}.")
  Duration timeout;

  /** Returns the command's exit code, which is 0 only if the record has gone. */
  int send(CleanupRequest.Operation operation, Map<String, Boolean> fields) {
    if (!name.kind().isCloud()) {
      throw new CommandFailure("only the namespaced kinds have retained records");
    }
    var wait = Timeouts.waitOf(timeout, spec.commandLine());
    try (var client = cluster.connect(namespace.given())) {
      var request = client.resource(create(client, operation, fields));
      try {
        wait.until(() -> awaited(request.require()));
      } catch (CommandFailure late) {
        throw new CommandFailure(
            String.valueOf(late.getMessage()),
            List.of(
                "The operator carries on. Follow it with: kubectl get cleanuprequests -o yaml"));
      }
      var answer = requireNonNull(request.require().getStatus());
      request.delete();
      return show(answer);
    }
  }

  private static Optional<String> awaited(CleanupRequest request) {
    return request.hasEnded()
        ? Optional.empty()
        : Optional.of(
            request.getStatus() == null
                ? "the operator is planning"
                : request.getStatus().message());
  }

  /** The request for a namespace that no longer exists goes in Chandler's own. */
  private CleanupRequest create(
      KubernetesClient client, CleanupRequest.Operation operation, Map<String, Boolean> fields) {
    try {
      return create(client, operation, fields, null);
    } catch (KubernetesClientException e) {
      var details = e.getStatus() == null ? null : e.getStatus().getDetails();
      if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND
          || details == null
          || !"namespaces".equals(details.getKind())) {
        throw e;
      }
      return create(client, operation, fields, client.getNamespace());
    }
  }

  private CleanupRequest create(
      KubernetesClient client,
      CleanupRequest.Operation operation,
      Map<String, Boolean> fields,
      @Nullable String deletedNamespace) {
    var request = new CleanupRequest();
    request.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(deletedNamespace == null ? client.getNamespace() : Api.NAMESPACE)
            .withName(Ascii.toLowerCase(operation.name()) + "-" + UUID.randomUUID())
            .build());
    request.setSpec(
        new CleanupRequest.Spec(
            operation,
            name.kind().name(),
            name.name(),
            deletedNamespace,
            accountId,
            fields,
            approve));
    return client.resource(request).createOr(_ -> request);
  }

  private int show(CleanupRequest.Answer answer) {
    var out = spec.commandLine().getOut();
    if (answer.outcome() == CleanupRequest.Outcome.Done) {
      out.println(answer.message());
      return CommandLine.ExitCode.OK;
    }
    if (answer.outcome() != CleanupRequest.Outcome.AwaitingApproval) {
      throw new CommandFailure(answer.message());
    }
    out.println(name + ": plan " + answer.planId() + ", needs approval");
    answer
        .actions()
        .forEach(
            it ->
                out.println(
                    "  "
                        + it.verb()
                        + " "
                        + it.resource()
                        + (it.losesData() ? " (loses data)" : "")));
    out.flush();
    throw new CommandFailure(
        (approve == null
                ? "nothing was changed. "
                : "nothing was changed, since that is not the plan's id. ")
            + (answer.planId().startsWith(Change.CLUSTER_WIDE)
                ? "Someone who may approve in every namespace can"
                : "To go on,")
            + " run the same command with: --approve "
            + answer.planId());
  }
}
