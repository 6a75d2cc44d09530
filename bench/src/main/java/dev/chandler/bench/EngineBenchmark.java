package dev.chandler.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Verify;
import com.google.common.math.Quantiles;
import dev.chandler.api.Api;
import dev.chandler.cli.input.Document;
import dev.chandler.cli.input.Input;
import dev.chandler.cli.input.Manifest;
import dev.chandler.cli.offline.Blueprints;
import dev.chandler.cli.options.Checkout;
import dev.chandler.core.Adoption;
import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Patience;
import dev.chandler.core.Plan;
import dev.chandler.core.Tools;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.AwsErrors;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.ledger.Installation;
import dev.chandler.operator.ledger.Ledgers;
import dev.chandler.sandbox.Sandbox;
import dev.chandler.sandbox.cloud.Keys;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.engine.Engine;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/**
 * Times a plan that finds no change: through the engine, and with stock {@code tofu plan} on the
 * same rendered files and state, against the same cloud. Both sides keep the provider's sleeps.
 */
record EngineBenchmark(Sandbox sandbox) {
  private static final int PAIRS = 7;

  void run() throws IOException, InterruptedException {
    var environment = sandbox.operatorEnvironment();
    var stacks = stacks(environment);
    var tools = sandbox.tools();
    var settings =
        new Engine.Settings(
            tools.resolve("bin/tofu"),
            tools.resolve("plugins"),
            sandbox.folder().resolve("bench"),
            environment,
            1,
            1);
    var keys =
        AwsBasicCredentials.create(
            environment.get("AWS_ACCESS_KEY_ID"), environment.get("AWS_SECRET_ACCESS_KEY"));
    var admin = Config.fromKubeconfig(Files.readString(sandbox.kubeconfig()));
    try (var engine = new Engine(settings);
        var client = new KubernetesClientBuilder().withConfig(admin).build()) {
      var aws = new Aws(StaticCredentialsProvider.create(keys));
      var ledgers =
          new Ledgers(client, new Installation("bench", "", Installation.read(client).key()), aws);
      var gateways = Tools.of(engine, aws);
      Function<ObjectKey, Job> jobs =
          key ->
              new Job(
                  "bench",
                  ledgers.open(ledgers.address(key, Keys.DEFAULT_ACCOUNT)),
                  gateways,
                  new Patience(InstantSource.system()),
                  Adoption.NOT_ASKED);
      var bucket =
          compare(
              "default Bucket",
              requireNonNull(stacks.get("shop.bucket.uploads")),
              () -> jobs.apply(new ObjectKey("Bucket", "shop", "uploads")));
      var role =
          compare(
              "Identity's role",
              requireNonNull(stacks.get("shop.identity.orders")),
              () -> jobs.apply(new ObjectKey("Identity", "shop", "orders")));
      System.out.printf("%nengine-bucket: %.1fx%nengine: %.1fx%n", bucket, role);
    }
  }

  private static Map<String, Stack> stacks(Map<String, String> environment) {
    var shop = Input.read(List.of(Checkout.file("examples/shop")), false, Optional.empty()).valid();
    var spec =
        Map.of(
            "region",
            Sandbox.REGION,
            "endpoint",
            requireNonNull(environment.get("AWS_ENDPOINT_URL")));
    var tree =
        Json.convert(
            Map.of(
                "apiVersion",
                Api.API_VERSION,
                "kind",
                "Account",
                "metadata",
                Map.of("name", "default"),
                "spec",
                spec),
            JsonNode.class);
    var manifests =
        Stream.concat(
                shop.stream(), Stream.of(new Manifest(new Document("account", tree, Map.of()))))
            .toList();
    var principal = "arn:aws:iam::" + Keys.DEFAULT_ACCOUNT + ":user/" + Keys.OPERATOR;
    return new Blueprints(
            manifests,
            new Blueprints.Assumed(
                "bench", "shop", Sandbox.REGION, Keys.DEFAULT_ACCOUNT, principal),
            System.err::println)
        .stacks();
  }

  /** Returns the ratio of the medians. One untimed plan on each side comes first. */
  private double compare(String name, Stack stack, Supplier<Job> jobs)
      throws IOException, InterruptedException {
    try (var create = plan(stack, jobs.get())) {
      create.apply();
    }
    var stock =
        new StockTofu(
            Files.createTempDirectory(sandbox.folder(), "stock"),
            sandbox.tools(),
            sandbox.operatorEnvironment());
    stock.prepare(stack, jobs.get().stored(StackStep.STATE).orElseThrow());
    var ours = new ArrayList<Double>();
    var theirs = new ArrayList<Double>();
    for (int pair = 0; pair <= PAIRS; pair++) {
      long start = System.nanoTime();
      // Reading and decrypting the Ledger is part of our side.
      try (var plan = plan(stack, jobs.get())) {
        Verify.verify(
            plan.change().isEmpty(), "The engine found changes: %s", plan.change().summary());
      }
      long middle = System.nanoTime();
      stock.planNoChange();
      if (pair > 0) {
        ours.add((middle - start) / 1e9);
        theirs.add((System.nanoTime() - middle) / 1e9);
      }
    }
    System.out.printf(
        "%s, median (range) of %d pairs: engine %s, stock tofu %s%n",
        name, PAIRS, describe(ours), describe(theirs));
    return Quantiles.median().compute(theirs) / Quantiles.median().compute(ours);
  }

  private static Plan plan(Stack stack, Job job) {
    return job.tools().get(Planner.class).plan(stack, Planner.Goal.PRESENT, job, AwsErrors::triage);
  }

  private static String describe(List<Double> seconds) {
    return "%.3f s (%.3f to %.3f)"
        .formatted(
            Quantiles.median().compute(seconds),
            Collections.min(seconds),
            Collections.max(seconds));
  }
}
