package dev.chandler.bench.identity;

import com.google.common.math.Quantiles;
import dev.chandler.api.Api;
import dev.chandler.aws.Aws;
import dev.chandler.aws.Connection;
import dev.chandler.aws.Statement;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.core.Json;
import dev.chandler.operator.cluster.OnChange;
import dev.chandler.sandbox.Sandbox;
import dev.chandler.sandbox.cloud.Keys;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/**
 * Measures the time from creating an AWSIAMRole or Identity for an existing role until its Secret
 * appears, while the operator manages many others.
 *
 * @param held how many AWSIAMRoles are created first
 */
public record IdentityBenchmark(BenchmarkSandbox benchSandbox, int held) {
  private static final String NAMESPACE = "default";
  private static final int UNTIMED = 20;
  private static final int TIMED = 300;

  public void run() throws IOException {
    RenewalSimulation.run();
    var client = benchSandbox.client();
    var role = createRole();
    var waiting = new ConcurrentHashMap<String, CompletableFuture<Long>>();
    Function<String, CompletableFuture<Long>> arrival =
        name -> waiting.computeIfAbsent(name, _ -> new CompletableFuture<>());
    try (var _ =
        client
            .secrets()
            .inNamespace(NAMESPACE)
            .inform(
                new OnChange<>(
                    it -> arrival.apply(it.getMetadata().getName()).complete(System.nanoTime())))) {
      BiFunction<Map<String, Object>, String, Double> seconds =
          (object, secret) -> {
            long start = System.nanoTime();
            client.resource(Json.write(object)).inNamespace(NAMESPACE).create();
            return (arrival.apply(secret).orTimeout(5, TimeUnit.MINUTES).join() - start) / 1e9;
          };
      Function<String, Double> awsIamRole =
          name ->
              seconds.apply(
                  object("zalando.org/v1", "AWSIAMRole", name, Map.of("roleReference", role)),
                  name);
      Function<String, Double> identity =
          name ->
              seconds.apply(
                  object(Api.API_VERSION, "Identity", name, Map.of("roleArn", role)),
                  Api.filesSecret("Identity", name));

      System.out.printf("%nLive: the operator has %d MiB with no roles%n", operatorMemory());
      long start = System.nanoTime();
      IntStream.range(0, held)
          .mapToObj(i -> "held-" + i)
          .gather(Gatherers.mapConcurrent(16, awsIamRole))
          .forEach(_ -> {});
      System.out.printf(
          "  %,d AWSIAMRoles, 16 at a time: %.0f s, and then %d MiB%n",
          held, (System.nanoTime() - start) / 1e9, operatorMemory());
      report("AWSIAMRole", awsIamRole);
      report("Identity", identity);
      System.out.printf("  at the end: %d MiB%n", operatorMemory());
    }
  }

  private static Map<String, Object> object(
      String apiVersion, String kind, String name, Map<String, String> spec) {
    return Map.of(
        "apiVersion", apiVersion, "kind", kind, "metadata", Map.of("name", name), "spec", spec);
  }

  private static void report(String kind, Function<String, Double> create) {
    var seconds =
        IntStream.range(0, UNTIMED + TIMED)
            .mapToObj(i -> create.apply("timed-" + i))
            .toList()
            .subList(UNTIMED, UNTIMED + TIMED);
    System.out.printf(
        "  %s to Secret, %d in turn: median %.3f s, p99 %.3f s, longest %.3f s%n",
        kind,
        TIMED,
        Quantiles.median().compute(seconds),
        Quantiles.percentiles().index(99).compute(seconds),
        Collections.max(seconds));
  }

  private String createRole() throws IOException {
    var sandbox = benchSandbox.sandbox();
    var key = sandbox.keys().ofUser(Keys.DEFAULT_ACCOUNT, Keys.ADMIN);
    var trust =
        new Statement(
            "Allow",
            Map.of("AWS", "arn:aws:iam::" + Keys.DEFAULT_ACCOUNT + ":user/" + Keys.OPERATOR),
            List.of("sts:AssumeRole"),
            null,
            null);
    return new Aws(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(key.id(), key.secret())))
        .iam(new Connection(Sandbox.REGION, null, sandbox.gateway().address().toString()))
        .createRole(
            request ->
                request
                    .roleName("bench")
                    .assumeRolePolicyDocument(Statement.document(List.of(trust))))
        .role()
        .arn();
  }

  /** Returns the operator's anonymous memory, in MiB. */
  private long operatorMemory() {
    return benchSandbox.part("operator").anonymousKibibytes() / 1024;
  }
}
