package dev.chandler.bench.admission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.bench.measure.Row;
import java.io.IOException;
import java.util.List;

/**
 * Compares the same mutation and validation in Chandler's SDK and in Pepr. It first checks that
 * both give the same answers.
 */
public record AdmissionBenchmark(BenchmarkSandbox benchSandbox, int pairs) {
  private static final String BOTH = "a mutation and a validation in turn";

  public List<Row> run() throws IOException, InterruptedException {
    try (var arena = new LoadRunner(benchSandbox)) {
      var pepr = arena.pepr("policy.js");
      var tree = arena.module(TreePolicy.class);
      var typed = arena.module(TypedPolicy.class);
      compareAnswers(arena.review(), List.of(pepr, tree, typed));
      return List.of(
          compare(arena, "admission", BOTH, tree, pepr, LoadRunner.MUTATE, LoadRunner.VALIDATE),
          compare(
              arena,
              "admission-typed",
              BOTH + ", on typed models",
              typed,
              pepr,
              LoadRunner.MUTATE,
              LoadRunner.VALIDATE),
          compare(arena, "mutation", "the mutation alone", tree, pepr, LoadRunner.MUTATE),
          compare(arena, "validation", "the validation alone", tree, pepr, LoadRunner.VALIDATE));
    }
  }

  private Row compare(
      LoadRunner arena,
      String name,
      String work,
      ServerUnderTest ours,
      ServerUnderTest peer,
      String... paths)
      throws IOException, InterruptedException {
    return arena.compare(
        name,
        work,
        arena.review(),
        pairs,
        new LoadRunner.Entrant(ours, List.of(paths)),
        new LoadRunner.Entrant(peer, List.of(paths)));
  }

  private static void compareAnswers(JsonNode review, List<ServerUnderTest> contenders)
      throws IOException {
    JsonNode privileged = review.deepCopy();
    privileged
        .withObject("/request/object/spec/containers/1/securityContext")
        .put("privileged", true);
    var expected = contenders.getFirst().mutated(LoadRunner.MUTATE, review);
    for (var each : contenders) {
      if (expected.equals(review.at("/request/object"))
          || !each.mutated(LoadRunner.MUTATE, review).equals(expected)
          || !each.ask(LoadRunner.VALIDATE, review).path("allowed").asBoolean()
          || each.ask(LoadRunner.VALIDATE, privileged).path("allowed").asBoolean(true)) {
        throw new IOException(each.url() + " does not give the expected answers");
      }
    }
  }
}
