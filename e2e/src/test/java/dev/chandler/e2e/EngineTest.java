package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Statement;
import dev.chandler.core.Address;
import dev.chandler.core.Adoption;
import dev.chandler.core.Backoff;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.NameRegistry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.ReconcileOptions;
import dev.chandler.core.StepContext;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.ledger.SecretLedgerStore;
import dev.chandler.sandbox.cloud.Fault;
import dev.chandler.sandbox.cloud.Keys;
import dev.chandler.tofu.Attachment;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Expression;
import dev.chandler.tofu.ModuleCall;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Provider;
import dev.chandler.tofu.ProviderUse;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.ResourceChange;
import dev.chandler.tofu.ShippedProviders;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.engine.Deadlines;
import dev.chandler.tofu.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The engine on its own, with real OpenTofu and the real provider. */
@Execution(ExecutionMode.SAME_THREAD)
class EngineTest {
  @TempDir static Path folder;
  private static Engine engine;

  private Team team;
  private final LedgerKey key = new LedgerKey(LedgerKey.generate());

  @BeforeEach
  void start(Team team) throws IOException {
    this.team = team;

    if (engine == null) {
      engine = engine(folder, Deadlines.USUAL);
    }
  }

  private Engine engine(Path work, Deadlines deadlines) throws IOException {
    return new Engine(
        new Engine.Settings(
            Rig.TOOLS.resolve("bin/tofu"),
            Rig.TOOLS.resolve("plugins"),
            work,
            team.rig().sandbox.operatorEnvironment(),
            2,
            2,
            deadlines),
        InstantSource.system());
  }

  @Test
  void aPlanOrAnApplyThatHangsEndsAtItsDeadline(@TempDir Path work) throws IOException {
    var stack = stack(role("late", Block.EMPTY));
    try (var hasty = engine(work, new Deadlines(Duration.ofSeconds(30), Duration.ofSeconds(1)))) {
      try (var plan =
              eventually()
                  .ignoreExceptions()
                  .until(
                      () -> hasty.plan(stack, Planner.Goal.PRESENT, context(), AwsErrors::triage),
                      _ -> true);
          var _ =
              team.rig()
                  .inject(Fault.of(Fault.Effect.STALL_AND_DROP, "CreateRole", team.prefix()))) {
        assertThatThrownBy(plan::apply).hasMessageContaining("apply passed its deadline of 1s");
      }
      try (var plan = plan(stack, Planner.Goal.PRESENT)) {
        plan.apply();
      }
      try (var _ =
          team.rig().inject(Fault.of(Fault.Effect.STALL_AND_DROP, "GetRole", team.prefix()))) {
        assertThatThrownBy(
                () -> hasty.plan(stack, Planner.Goal.PRESENT, context(), AwsErrors::triage))
            .hasMessageContaining("plan passed its deadline of 30s");
      }
    }
  }

  @Test
  void aProviderThatIsReplacedFinishesItsCallsFirst() throws IOException {
    var expired =
        new CloudRules() {
          @Override
          public Failure classify(String error, boolean justMade) {
            return Failure.temporary(error);
          }

          @Override
          public boolean endsSession(String error) {
            return true;
          }
        };
    CompletableFuture<Outputs> applied;
    try (var plan = plan(stack(role("slow", Block.EMPTY)), Planner.Goal.PRESENT)) {
      try (var held =
          team.rig().inject(Fault.of(Fault.Effect.STALL_REPLY, "CreateRole", team.prefix()))) {
        applied = CompletableFuture.supplyAsync(plan::apply, Thread::startVirtualThread);
        eventually().until(() -> held.hits() == 1);
        assertThatThrownBy(
                () ->
                    engine.plan(
                        stack(role("bad", Block.of("max_session_duration", 1))),
                        Planner.Goal.PRESENT,
                        context(),
                        expired))
            .hasMessageContaining("max_session_duration");
      }
      assertThat(applied).succeedsWithin(Duration.ofMinutes(4));
    }
    assertThat(team.rig().writes(team.prefix())).containsExactly("CreateRole");
  }

  @AfterAll
  static void stop() throws IOException {
    engine.close();
  }

  @Test
  void onlyTheLatestOccasionalProvidersStayRunningAndAnyStartsAgain() {
    var usual = provider();
    for (var region :
        List.of("eu-west-1", "eu-west-2", "eu-west-3", "us-west-1", "us-west-2", "eu-west-1")) {
      var provider =
          new Provider(
              usual.source(),
              usual.version(),
              usual.settings().and("region", region),
              Map.of("OF_TEST", team.namespace()),
              true);
      assertThat(
              engine.find(
                  provider, "aws_cloudwatch_log_group", team.prefix() + "none", AwsErrors::triage))
          .isEmpty();
    }

    eventually()
        .ignoreExceptions()
        .until(
            () ->
                ProcessHandle.current()
                    .children()
                    .map(
                        it ->
                            Rig.io(
                                () ->
                                    Files.readString(
                                        Path.of("/proc/" + it.pid() + "/environ"), ISO_8859_1)))
                    .filter(it -> it.contains("OF_TEST=" + team.namespace()))
                    .count(),
            count -> count >= 2 && count <= 4);
  }

  @Test
  void usersTextIsNeverEvaluated() {
    var texts =
        List.of(
            "${file(\"/etc/hostname\")}",
            "$${a} %{if true}x%{endif} %%{",
            "\r$${",
            "\uFEFFé \"\\\n",
            "//");

    var outputs = new HashMap<String, Expression>();
    var resources = new ArrayList<>(List.of(role("a", Block.EMPTY)));
    for (int i = 0; i < texts.size(); i++) {
      var holder =
          new Resource(
              "terraform_data",
              "t" + i,
              Block.of("input", texts.get(i)).and("triggers_replace", Map.of(texts.get(i), "v")));
      resources.add(holder);
      outputs.put("value" + i, holder.attribute("output"));
      outputs.put("map" + i, holder.attribute("triggers_replace"));
    }

    var made = apply(new Stack(provider(), resources, outputs)).values();

    for (int i = 0; i < texts.size(); i++) {
      assertThat(made)
          .containsEntry("value" + i, texts.get(i))
          .containsEntry("map" + i, Map.of(texts.get(i), "v"));
    }
  }

  @Test
  void aPlanNamesTheFieldThatForcesAReplacementAndWritesNothing() {
    apply(stack(role("a", Block.EMPTY)));
    var ledger = team.rig().kube().secrets().inNamespace(team.namespace()).list().getItems();
    var writes = team.rig().writes(team.prefix());

    try (var plan =
        plan(
            stack(role("a", Block.of("path", "/moved/")).holding(_ -> {})), Planner.Goal.PRESENT)) {
      assertThat(plan.change().summary()).isEqualTo("replace aws_iam_role.this (forced by path)");
      assertThat(plan.change().needsApproval()).isTrue();
    }
    try (var plan = plan(stack(role("a", Block.EMPTY)), Planner.Goal.REMOVED)) {
      assertThat(plan.change().summary()).isEqualTo("delete aws_iam_role.this");
    }
    assertThat(team.rig().writes(team.prefix())).isEqualTo(writes);
    assertThat(team.rig().kube().secrets().inNamespace(team.namespace()).list().getItems())
        .isEqualTo(ledger);
  }

  @Test
  void aTypeThatIsOnlyInStateCanStillBeRemoved() {
    var group = new Resource("aws_iam_group", "this", Block.of("name", team.namespace()));
    apply(new Stack(provider(), List.of(role("a", Block.EMPTY), group), Map.of()));

    try (var plan = plan(stack(role("a", Block.EMPTY)), Planner.Goal.PRESENT)) {
      assertThat(plan.change().summary()).isEqualTo("delete aws_iam_group.this");
    }
  }

  @Test
  void aFailedReadAfterCreateReplacesNothing() throws IOException {
    var stack = stack(role("a", Block.EMPTY));
    try (var _ =
        team.rig().inject(Fault.of(Fault.Effect.DENY, "ListRolePolicies", team.prefix()))) {
      assertThatThrownBy(() -> apply(stack))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("AccessDenied");
    }
    assertThat(context().stored("state").orElseThrow()).contains("tainted");

    apply(stack);

    assertThat(team.rig().writes(team.prefix())).containsExactly("CreateRole");
    assertThat(context().stored("state").orElseThrow()).doesNotContain("tainted");
  }

  @Test
  void stateThatCouldNotBeSavedIsKeptForTheNextRun() {
    var stack = stack(role("a", Block.EMPTY));
    try (var plan = plan(stack, Planner.Goal.PRESENT)) {
      context().store("written", "by someone else");
      assertThatThrownBy(plan::apply).hasMessageContaining("Someone else has written the Ledger");
    }
    assertThat(context().stored("state")).isEmpty();

    apply(stack);

    assertThat(team.rig().writes(team.prefix())).containsExactly("CreateRole");
    assertThat(context().stored("state").orElseThrow()).contains(team.prefix() + "a");
    assertThat(folder.resolve("runs")).isEmptyDirectory();
  }

  @Test
  void aProviderThatDiesIsRestarted() {
    apply(stack(role("a", Block.EMPTY)));
    var providers =
        ProcessHandle.current()
            .children()
            .filter(it -> it.info().command().orElse("").contains("terraform-provider-aws"))
            .toList();
    assertThat(providers).hasSize(1);
    Rig.kill(providers.getFirst());
    eventually().until(() -> !providers.getFirst().isAlive());

    apply(stack(role("a", Block.of("description", "after"))));

    assertThat(
            team.rig()
                .cloud()
                .iam()
                .getRole(it -> it.roleName(team.prefix() + "a"))
                .role()
                .description())
        .isEqualTo("after");
  }

  /** Each check fails, and is held in its worker by the triage of its error. */
  @Test
  void newWorkDoesNotWaitForChecksThatCouldFillEveryWorker() {
    Set<Thread> held = ConcurrentHashMap.newKeySet();
    var release = new CompletableFuture<Failure>();
    CloudRules hold =
        (_, _) -> {
          held.add(Thread.currentThread());
          return release.join();
        };
    var broken = stack(role("checked", Block.of("no_such_argument", "")));
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      try {
        for (int i = 0; i < 4; i++) {
          var _ =
              threads.submit(
                  () -> engine.plan(broken, Planner.Goal.PRESENT, context().asRoutine(), hold));
        }
        eventually().until(() -> !held.isEmpty());

        var made = threads.submit(() -> apply(stack(role("a", Block.EMPTY))));

        eventually().until(made::isDone);
        assertThat(team.rig().writes(team.prefix())).containsExactly("CreateRole");
        assertThat(held).hasSize(1);
      } finally {
        release.complete(Failure.temporary("released"));
      }
    }
    assertThat(held).hasSize(4);
  }

  @Test
  void aCheckStartsNoRunWhileTheStackTheStateAndTheCloudAreAsLastPlanned() {
    var stack = stack(role("a", Block.of("description", "ours")));
    apply(stack);
    assertThat(check(stack)).isEqualTo("a run");
    int calls = team.rig().calls(team.prefix()).size();

    assertThat(check(stack)).isEqualTo("no run");

    assertThat(team.rig().calls(team.prefix())).hasSizeGreaterThan(calls);
    assertThat(check(stack(role("a", Block.of("description", "edited"))))).startsWith("update");
    assertThat(check(stack)).isEqualTo("no run");
    describeByHand("theirs");
    assertThat(check(stack)).startsWith("update");
    assertThat(check(stack)).startsWith("update");
    describeByHand("ours");
    assertThat(check(stack)).isEqualTo("no run");
    context().store("state", null);
    assertThat(check(stack)).startsWith("create");
  }

  @Test
  void aCheckWithNoRunGivesTheOutputsAndWatchesEveryResource() {
    var role = role("a", Block.EMPTY);
    var group = new Resource("aws_iam_group", "this", Block.of("name", team.namespace()));
    var stack = new Stack(provider(), List.of(role, group), Map.of("arn", group.attribute("arn")));
    var made = apply(stack);
    assertThat(List.of(check(stack), check(stack))).containsExactly("a run", "no run");
    try (var plan =
        engine.plan(stack, Planner.Goal.PRESENT, context().asRoutine(), AwsErrors::triage)) {
      assertThat(plan.apply().values()).isNotEmpty().isEqualTo(made.values());
    }

    team.rig().cloud().iam().deleteGroup(it -> it.groupName(team.namespace()));

    assertThat(check(stack)).contains("create aws_iam_group.this");
  }

  @Test
  void aModulesCheckStartsNoRunUntilADataSourceOrAResourceChanges() {
    var watched = stack(role("a", Block.of("description", "first")));
    apply(watched);
    context().store("state", null);
    var module =
        module(
            """
            data "aws_iam_role" "watched" { name = "%sa" }
            resource "random_id" "this" {
              byte_length = 4
              keepers     = { text = data.aws_iam_role.watched.description }
            }
            """
                .formatted(team.prefix()));
    apply(module);
    assertThat(List.of(check(module), check(module))).containsExactly("a run", "no run");

    describeByHand("second");
    assertThat(check(module)).startsWith("replace module.this.random_id.this");
  }

  @Test
  void aModuleThatAsksForTheTimeIsAlwaysPlanned() {
    var module =
        module(
            """
            resource "random_id" "this" {
              byte_length = 4
              keepers     = { past = timecmp(plantimestamp(), "2000-01-01T00:00:00Z") }
            }
            """);
    apply(module);

    assertThat(List.of(check(module), check(module))).containsExactly("a run", "a run");
  }

  @Test
  void whatAModuleAttachesInlineIsItsOwnAlthoughTheApplyEndedBeforeThatWasRead() {
    var attached = new ArrayList<>(List.of("inline"));
    var readable = new AtomicBoolean();
    var rules =
        new CloudRules() {
          @Override
          public Failure classify(String error, boolean justMade) {
            return Failure.temporary(error);
          }

          @Override
          public List<Attachment> additions(ResourceChange resource) {
            if (!readable.getAndSet(true)) {
              throw Failure.temporary("cut short");
            }
            return attached.stream()
                .map(
                    it ->
                        new Attachment(
                            it, "{}", () -> false, (_, _) -> false, () -> attached.remove(it)))
                .toList();
          }
        };
    var module = module("resource \"random_id\" \"this\" { byte_length = 4 }");
    try (var plan = engine.plan(module, Planner.Goal.PRESENT, context(), rules)) {
      assertThatThrownBy(plan::apply).hasMessage("cut short");
    }

    try (var plan = engine.plan(module, Planner.Goal.PRESENT, context(), rules)) {
      assertThat(plan.change().actions()).isEmpty();
      plan.apply();
    }
    attached.add("foreign");
    try (var plan = engine.plan(module, Planner.Goal.PRESENT, context(), rules)) {
      plan.apply();
    }

    assertThat(attached).containsExactly("inline");
  }

  private Stack module(String text) {
    var random = new ProviderUse(ShippedProviders.named("hashicorp/random").orElseThrow(), "", "");
    var call =
        new ModuleCall(
            Map.of("main.tf", text),
            "",
            Set.of("random_id", "data.aws_iam_role"),
            Block.EMPTY,
            Set.of(),
            List.of(random),
            Set.of());
    return new Stack(provider(), List.of(), Map.of(), Set.of(), call);
  }

  @Test
  void aCheckThatCannotReadTheCloudFails() throws IOException {
    var stack = stack(role("a", Block.EMPTY));
    apply(stack);
    assertThat(List.of(check(stack), check(stack))).containsExactly("a run", "no run");

    try (var _ = team.rig().inject(Fault.of(Fault.Effect.DENY, "GetRole", team.prefix()))) {
      assertThatThrownBy(() -> check(stack)).hasMessageContaining("AccessDenied");
    }
  }

  /** The change that it finds, or else whether it took a run, which has a folder while it lasts. */
  private String check(Stack stack) {
    try (var plan =
        engine.plan(stack, Planner.Goal.PRESENT, context().asRoutine(), AwsErrors::triage)) {
      if (!plan.change().isEmpty()) {
        return plan.change().summary();
      }
      return folder.resolve("runs").toFile().list().length == 0 ? "no run" : "a run";
    }
  }

  private void describeByHand(String description) {
    team.rig()
        .cloud()
        .iam()
        .updateRole(it -> it.roleName(team.prefix() + "a").description(description));
  }

  @Test
  void anErrorQuotesNoSource() {
    assertThatThrownBy(() -> apply(stack(role("a", Block.of("no_such_argument", "hunter2")))))
        .hasMessageContaining("no_such_argument")
        .hasMessageNotContaining("hunter2");
  }

  private Resource role(String name, Block arguments) {
    var trust =
        Statement.document(
            List.of(
                new Statement(
                    "Allow",
                    Map.of("Service", "ec2.amazonaws.com"),
                    List.of("sts:AssumeRole"),
                    null,
                    null)));
    return new Resource(
        "aws_iam_role",
        "this",
        arguments.and("name", team.prefix() + name).and("assume_role_policy", trust));
  }

  private Provider provider() {
    return new CloudAccount(
            Keys.DEFAULT_ACCOUNT,
            "",
            "us-east-1",
            null,
            team.rig().gateway().address().toString(),
            null,
            Map.of(),
            null,
            null,
            null,
            Map.of(),
            List.of(),
            List.of(),
            List.of(),
            null,
            null,
            null,
            null,
            List.of())
        .provider();
  }

  private Stack stack(Resource resource) {
    return new Stack(provider(), List.of(resource), Map.of());
  }

  private StepContext context() {
    return new StepContext(
        "test",
        new Ledger(
            new Address("engine", "", team.namespace(), "Test", "a"),
            new SecretLedgerStore(team.rig().kube(), team.namespace()),
            key),
        NameRegistry.NONE,
        new Backoff(InstantSource.system()),
        new ReconcileOptions(false, "", Adoption.NOT_ASKED));
  }

  private Plan plan(Stack stack, Planner.Goal goal) {
    return engine.plan(stack, goal, context(), AwsErrors::triage);
  }

  private Outputs apply(Stack stack) {
    try (var plan = plan(stack, Planner.Goal.PRESENT)) {
      return plan.apply();
    }
  }
}
