package dev.chandler.reconciler.memory;

import dev.chandler.api.LogicalDatabaseSpec;
import dev.chandler.core.Action;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reference;
import dev.chandler.core.StepContext;
import dev.chandler.core.kind.LivesInHost;
import dev.chandler.manifests.ReferenceResolver;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A scripted kind that keeps its data in a Database, and the step by which that one notices. */
final class HostedKinds {
  private static final String SERVER = "server";

  private HostedKinds() {}

  /** Its setting {@code server} is the name of its host's resource, as is any serverSecret. */
  record LogicalDatabases(ScriptedCloud cloud)
      implements ScriptedKinds.InCloud<LogicalDatabaseSpec>, LivesInHost<LogicalDatabaseSpec> {
    @Override
    public String hostKind() {
      return "Database";
    }

    @Override
    public List<Reference> pinned(LogicalDatabaseSpec spec) {
      return Stream.ofNullable(spec.server()).map(it -> new Reference(hostKind(), it)).toList();
    }

    @Override
    public List<Reference> references(LogicalDatabaseSpec spec) {
      return Stream.concat(Stream.of(ReferenceResolver.accountOf(spec)), pinned(spec).stream())
          .toList();
    }

    @Override
    public Map<String, String> settings(LogicalDatabaseSpec spec, BlueprintContext context) {
      return Map.of(
          SERVER,
          spec.serverSecret() != null
              ? spec.serverSecret()
              : context.outputsOf(pinned(spec).getFirst()).text("name").orElseThrow());
    }
  }

  /** Makes the Guard hold the removal of a server that has any such database. */
  record HostedStep(ScriptedCloud cloud, String server) implements ProofStep {
    @Override
    public String fingerprint() {
      return server;
    }

    @Override
    public boolean guardsRemoval() {
      return true;
    }

    @Override
    public Plan planRemoval(StepContext context) {
      return Plan.of(
          cloud.resources.entrySet().stream()
              .filter(it -> server.equals(it.getValue().settings.get(SERVER)))
              .map(it -> new Action(Action.Verb.DELETE, it.getKey(), true, List.of()))
              .toList(),
          () -> Outputs.NONE);
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      return new Progress.Done(Outputs.NONE);
    }
  }
}
