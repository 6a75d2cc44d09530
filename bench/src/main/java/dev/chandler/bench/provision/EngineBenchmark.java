package dev.chandler.bench.provision;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Verify;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.chandler.bench.measure.Processes;
import dev.chandler.bench.measure.Row;
import dev.chandler.bench.measure.Sample;
import dev.chandler.bench.measure.Venue;
import dev.chandler.cli.input.Input;
import dev.chandler.cli.options.Checkout;
import dev.chandler.core.Adoption;
import dev.chandler.core.Job;
import dev.chandler.core.Orders;
import dev.chandler.core.Patience;
import dev.chandler.core.Plan;
import dev.chandler.core.Tools;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.AwsErrors;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.ledger.Installation;
import dev.chandler.operator.ledger.Ledgers;
import dev.chandler.operator.ledger.SecretNames;
import dev.chandler.sandbox.cloud.Keys;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.engine.Deadlines;
import dev.chandler.tofu.engine.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/**
 * Times a plan that finds no change: through the engine, and with stock {@code tofu plan} on the
 * same rendered files and state, against the same cloud. One untimed plan on each side comes first.
 */
public record EngineBenchmark(Venue venue, int pairs) {
  /** This one is also timed as the operator checks it for drift, by the plan before. */
  private static final String ROLE = "engine";

  public List<Row> run() throws IOException, InterruptedException {
    var shop = stacks(Checkout.file("examples/shop"));
    return run(
        ImmutableMap.of(
            "engine-bucket",
            requireNonNull(shop.get("shop.bucket.uploads")),
            ROLE,
            requireNonNull(shop.get("shop.identity.orders"))));
  }

  /** For each Resource in these manifests, which have its Recipe too. */
  public List<Row> runRecipes(Path manifests) throws IOException, InterruptedException {
    return run(Maps.filterValues(stacks(manifests), it -> it.module() != null));
  }

  private Map<String, Stack> stacks(Path path) throws IOException {
    return Stacks.of(Input.read(List.of(path), false, Optional.empty()).valid(), venue);
  }

  private List<Row> run(Map<String, Stack> stacks) throws IOException, InterruptedException {
    var environment = venue.sandbox().operatorEnvironment();
    var tools = venue.sandbox().tools();
    var settings =
        new Engine.Settings(
            tools.resolve("bin/tofu"),
            tools.resolve("plugins"),
            venue.newFolder(),
            environment,
            1,
            1,
            Deadlines.USUAL);
    var keys =
        AwsBasicCredentials.create(
            environment.get("AWS_ACCESS_KEY_ID"), environment.get("AWS_SECRET_ACCESS_KEY"));
    var rows = new ArrayList<Row>();
    try (var engine = new Engine(settings)) {
      var aws = new Aws(StaticCredentialsProvider.create(keys));
      var ledgers = new Ledgers(venue.client(), Installation.read(venue.client()), aws);
      var gateways = Tools.of(engine, aws, new SecretNames(venue.client(), ledgers));
      for (var each : stacks.entrySet()) {
        var address =
            ledgers.address(new ObjectKey("Bench", "shop", each.getKey()), Keys.DEFAULT_ACCOUNT);
        Supplier<Job> jobs =
            () ->
                new Job(
                    "bench",
                    ledgers.open(address),
                    gateways,
                    new Patience(InstantSource.system()),
                    new Orders(false, "", Adoption.NOT_ASKED));
        rows.addAll(compare(each.getKey(), each.getValue(), jobs));
      }
    }
    return rows;
  }

  private List<Row> compare(String name, Stack stack, Supplier<Job> jobs)
      throws IOException, InterruptedException {
    try (var create = plan(stack, jobs.get())) {
      create.apply();
    }
    var stock = StockTofu.in(venue);
    Rendering.write(stack, stock.folder());
    stock.restore(jobs.get().stored(StackStep.STATE).orElseThrow());
    stock.init();
    planNoChange(stack, jobs.get());
    stock.planNoChange();
    var what = "one unchanged " + (stack.module() == null ? stack.main().type() : "module");
    var planned = row(name, "plan " + what, stack, jobs, stock);
    if (!name.equals(ROLE)) {
      return List.of(planned);
    }
    Supplier<Job> checks = () -> jobs.get().asRoutine();
    return List.of(
        planned, row(name + "-again", "check " + what + " by that plan", stack, checks, stock));
  }

  private Row row(String name, String work, Stack stack, Supplier<Job> jobs, StockTofu stock)
      throws IOException, InterruptedException {
    return Row.of(
        name,
        work,
        pairs,
        _ -> ours(stack, jobs),
        "tofu plan",
        _ -> venue.meter().measure(Processes.startedFromNowOn(), stock::planNoChange));
  }

  /** Reading and decrypting the Ledger is part of our side. */
  private Sample ours(Stack stack, Supplier<Job> jobs) throws IOException, InterruptedException {
    long before = venue.callCount();
    var self = Processes.of(List.of(ProcessHandle.current()));
    var sample = venue.meter().measure(self, () -> planNoChange(stack, jobs.get()));
    Verify.verify(venue.callCount() > before, "The engine did not ask the cloud");
    return sample;
  }

  private static void planNoChange(Stack stack, Job job) {
    try (var plan = plan(stack, job)) {
      Verify.verify(
          plan.change().isEmpty(), "The engine found changes: %s", plan.change().summary());
    }
  }

  private static Plan plan(Stack stack, Job job) {
    return job.tools().get(Planner.class).plan(stack, Planner.Goal.PRESENT, job, AwsErrors::triage);
  }
}
