package dev.chandler.e2e.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.core.DatabricksConfig;
import com.databricks.sdk.core.http.HttpClient;
import com.databricks.sdk.core.http.Request;
import com.databricks.sdk.core.http.Response;
import com.databricks.sdk.service.provisioning.WorkspaceStatus;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.chandler.addons.helm.AddonGateways;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.bench.lakehouse.Submission;
import dev.chandler.cli.input.FileOptions;
import dev.chandler.core.Action;
import dev.chandler.core.Address;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.LedgerStore;
import dev.chandler.core.NameRegistry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Progress;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.Reference;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.recipes.RecipeManifests;
import dev.chandler.sandbox.databricks.inprocess.InProcess;
import dev.chandler.sandbox.databricks.inprocess.VirtualClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;

/** The example's Lakehouse and Catalog, made in a simulator in memory, with no AWS side. */
final class Example {
  private final Map<String, Ledger> ledgers = new HashMap<>();
  private final Map<Reference, Outputs> references = new HashMap<>();
  private final Kinds kinds;
  private final VirtualClock clock;
  private final HttpClient http;
  private Predicate<Request> loses = _ -> false;
  private Function<Request, Optional<Response>> answers = _ -> Optional.empty();
  private ReconcileOptions options = new ReconcileOptions(true, "", Adoption.NOT_ASKED);
  final List<Request> requests = new ArrayList<>();
  final DatabricksSession session;
  final WorkspaceClient workspace;

  Example() {
    var used = new AtomicReference<HttpClient>();
    var submission =
        new Submission(
            Duration.ZERO,
            0,
            Submission.Pace.LINE,
            Submission.Start.NO_METASTORE,
            http -> used.updateAndGet(_ -> http));
    var result = submission.run();
    clock = submission.clock();
    assertThat(result.stall()).isEmpty();
    var secret = ((InProcess) used.get()).simulator().account("default");
    http = used.get();
    var databricks = new Databricks(_ -> Optional.of(secret), () -> this::send);
    kinds =
        AllKinds.with(
            SqlServers.NONE,
            AwsGateways.NONE,
            databricks,
            RecipeManifests.SOURCES,
            AddonGateways.NONE);
    session = databricks.call(new DatabricksLogin("databricks", null), it -> it);
    var host =
        DatabricksSession.hostOf(
            Iterables.getOnlyElement(session.account().workspaces().list()).getDeploymentName());
    workspace = session.workspace(host);
    references.put(
        new Reference("Account", "default"),
        new Outputs(
            Map.of(
                "accountId",
                "123456789012",
                "principal",
                "arn:aws:iam::123456789012:role/chandler",
                "region",
                "us-east-1",
                "tags",
                Map.of())));
    references.put(
        new Reference("Lakehouse", "default"),
        new Outputs(Map.of("host", host, "secret", "databricks")));
  }

  /** Removes one of the two, with these fields in place of the example's. */
  void remove(String kind, Map<String, Object> edits) {
    line(kind).remove(blueprint(kinds.get(kind), edits, _ -> true));
  }

  /** What that would do. */
  List<String> removal(String kind, Map<String, Object> edits) {
    return line(kind)
        .preview(blueprint(kinds.get(kind), edits, _ -> true), Step::planRemoval)
        .stream()
        .flatMap(it -> it.actions().stream())
        .map(Action::toString)
        .toList();
  }

  /** Runs one stage. */
  Progress advance(String kind, String stage, Map<String, Object> edits) {
    return line(kind)
        .advance(
            blueprint(kinds.get(kind), edits, stage::equals),
            LedgerEntry.Basis.of(Map.of(), references));
  }

  /** Each run starts a second later, so that it stays under the account's rate limit. */
  private StagePipeline line(String kind) {
    clock.advance(Duration.ofSeconds(1));
    return new StagePipeline(
        ledger(kind),
        NameRegistry.NONE,
        new Backoff(InstantSource.fixed(Instant.EPOCH)),
        options,
        new StagePipeline.Observer() {});
  }

  /** Makes later runs ones that a person has asked for, with this approval. */
  void ask(String approval) {
    options = new ReconcileOptions(true, true, approval, Adoption.NOT_ASKED);
  }

  /** Runs the Catalog's Databricks stages as a drift check does, with this password. */
  Progress checkCatalog(Password password, Map<String, Object> edits) {
    ledger("Catalog").keep(password);
    return line("Catalog")
        .advance(
            blueprint(kinds.get("Catalog"), edits, _ -> true),
            LedgerEntry.Basis.of(edits, references));
  }

  /** Proves one stage of the Catalog again, as a poll does. */
  Progress poll(String stage) {
    var step = blueprint(kinds.get("Catalog"), Map.of(), stage::equals).stages().getFirst().step();
    var outputs = ledger("Catalog").entry().proven().outputs();
    return step.apply(outputs).prove(context("Catalog", stage), outputs);
  }

  StepContext context(String kind, String stage) {
    return new StepContext(
        stage,
        ledger(kind),
        NameRegistry.NONE,
        new Backoff(clock),
        new ReconcileOptions(false, "", Adoption.NOT_ASKED));
  }

  /** The Secret of the Catalog, as last proven. */
  Map<String, String> secret() {
    return ledger("Catalog").entry().proven().binding().files();
  }

  /** A client with nothing but a Secret's content, and no token yet. */
  WorkspaceClient clientOf(Map<String, String> secret) {
    return new WorkspaceClient(
        new DatabricksConfig()
            .setHttpClient(http)
            .setAuthType("oauth-m2m")
            .setHost(secret.get("host"))
            .setClientId(secret.get("client-id"))
            .setClientSecret(secret.get("client-secret")));
  }

  /** Makes the next call that matches take effect, and lose its reply. */
  void loseReplyTo(String method, String end) {
    loses = it -> it.getMethod().equals(method) && it.getUrl().endsWith(end);
  }

  /** Answers the next call that matches with this reply, and does not carry it out. */
  void answer(String method, String part, int status, String body) {
    answers =
        it ->
            Optional.of(new Response(it, status, "", Map.of(), body))
                .filter(_ -> it.getMethod().equals(method) && it.getUrl().contains(part));
  }

  private Response send(Request request) throws IOException {
    requests.add(request);
    var answer = answers.apply(request);
    if (answer.isPresent()) {
      answers = _ -> Optional.empty();
      return answer.get();
    }
    var response = http.execute(request);
    if (loses.test(request)) {
      loses = _ -> false;
      throw new IOException("Connection reset");
    }
    return response;
  }

  /** Puts the workspace in a status, as Databricks would. */
  void setWorkspaceStatus(WorkspaceStatus status) {
    var simulator = ((InProcess) http).simulator();
    var account = simulator.snapshot("default");
    account
        .path("workspaces")
        .forEach(it -> ((ObjectNode) it).put("workspace_status", status.name()));
    simulator.restore("default", account);
  }

  void loseLedgers() {
    ledgers.clear();
  }

  private <S> Blueprint blueprint(
      KindType<S, ?> kind, Map<String, Object> edits, Predicate<String> runs) {
    var spec = Json.convert(manifest(kind.name()).spec(kind), ObjectNode.class);
    edits.forEach((field, value) -> spec.set(field, Json.convert(value, JsonNode.class)));
    var whole =
        kind.logic()
            .blueprint(
                Json.convert(spec, kind.specType()),
                BlueprintContext.of(ledger(kind.name()), 1, references));
    var stages =
        whole.stages().stream()
            .filter(it -> runs.test(it.name()))
            .filter(it -> it.step().apply(Outputs.NONE) instanceof DatabricksStep)
            .toList();
    return new Blueprint(
        whole.save(), whole.known().plus(Submission.NETWORK), stages, whole.binding());
  }

  /** A new one will do, since the steps find everything by name. */
  private Ledger ledger(String kind) {
    var manifest = manifest(kind);
    var address =
        new Address(
            "bench", "123456789012", manifest.namespace().orElse(""), kind, manifest.name());
    return ledgers.computeIfAbsent(
        kind, _ -> new Ledger(address, new Unstored(), new LedgerKey(LedgerKey.generate())));
  }

  private static Manifest manifest(String kind) {
    return FileOptions.READER
        .read(List.of(Rig.CHECKOUT.resolve("examples/lakehouse")), false, Optional.empty())
        .valid()
        .stream()
        .filter(it -> it.kind().equals(kind))
        .findFirst()
        .orElseThrow();
  }

  private record Unstored() implements LedgerStore {
    @Override
    public Optional<Stored> read(Address address) {
      return Optional.empty();
    }

    @Override
    public String write(Address address, String sealed, String expected) {
      return "only";
    }

    @Override
    public void delete(Address address, String expected) {}
  }
}
