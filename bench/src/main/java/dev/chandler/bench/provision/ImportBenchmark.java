package dev.chandler.bench.provision;

import dev.chandler.aws.Statement;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.bench.measure.Meter;
import dev.chandler.bench.measure.Processes;
import dev.chandler.bench.measure.Row;
import dev.chandler.bench.measure.Sample;
import dev.chandler.cli.options.Checkout;
import dev.chandler.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Imports a large state with the CLI, beside OpenTofu merely showing the same state. */
public record ImportBenchmark(BenchmarkSandbox benchSandbox, int resources, int pairs) {

  /** Each app has a bucket with a policy, a queue, and a role with a policy that names both. */
  private static final int RESOURCES_OF_AN_APP = 5;

  private static final int OBJECTS_OF_AN_APP = 3;
  private static final String ACCOUNT = "123456789012";

  public Row run() throws IOException, InterruptedException {
    int apps = Math.ceilDiv(resources, RESOURCES_OF_AN_APP);
    var tofu = StockTofu.in(benchSandbox);
    tofu.restore(
        Json.pretty(
            Map.of(
                "version",
                4,
                "terraform_version",
                "1.5.7",
                "serial",
                1,
                "lineage",
                "benchmark",
                "resources",
                IntStream.range(0, apps).boxed().flatMap(it -> app("app-" + it)).toList())));
    Files.writeString(
        tofu.folder().resolve("main.tf"),
        """
        terraform {
          required_providers { aws = { source = "registry.terraform.io/hashicorp/aws" } }
        }
        """);
    tofu.init();
    return Row.of(
        "import",
        "a state of "
            + apps * RESOURCES_OF_AN_APP
            + " resources, from the command's start to its end",
        pairs,
        _ -> measure(() -> importAll(tofu.folder().resolve("terraform.tfstate"), apps)),
        "tofu show -json",
        _ -> measure(() -> require(tofu.show().contains("app-" + (apps - 1)))));
  }

  private Sample measure(Meter.Work work) throws IOException, InterruptedException {
    return benchSandbox.meter().measure(Processes.startedFromNowOn(), work);
  }

  private void importAll(Path state, int apps) throws IOException, InterruptedException {
    var out = benchSandbox.newFolder();
    var command =
        List.of(
            Checkout.file("chandler").toString(),
            "import",
            "terraform",
            "-n",
            "shop",
            "--out=" + out,
            state.toString());
    require(
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start().waitFor()
            == 0);
    require(
        Files.readString(out.resolve("report.txt"))
            .contains(
                "Objects: %d. Resources that they take over: %d."
                    .formatted(apps * OBJECTS_OF_AN_APP, apps * RESOURCES_OF_AN_APP)));
  }

  private static void require(boolean isDone) throws IOException {
    if (!isDone) {
      throw new IOException("A side did not read the whole state");
    }
  }

  private static Stream<Map<String, Object>> app(String name) {
    var bucket = "arn:aws:s3:::" + name;
    var queue = "arn:aws:sqs:us-east-1:" + ACCOUNT + ":" + name;
    var tags = Map.of("team", "shop", "app", name);
    var reading = Statement.allow(List.of("s3:GetObject"), List.of(bucket + "/*"));
    var sending =
        Statement.allow(
            Statement.actions("sqs", "GetQueueAttributes GetQueueUrl SendMessage"), List.of(queue));
    return Stream.of(
        resource(
            name,
            "aws_s3_bucket",
            Map.of(
                "bucket",
                name,
                "arn",
                bucket,
                "region",
                "us-east-1",
                "tags_all",
                tags,
                "versioning",
                List.of(Map.of("enabled", true)))),
        resource(
            name,
            "aws_s3_bucket_policy",
            Map.of(
                "bucket",
                name,
                "policy",
                Statement.document(List.of(reading.to("AWS", List.of("999988887777")))))),
        resource(
            name,
            "aws_sqs_queue",
            Map.of(
                "name", name, "arn", queue, "tags_all", tags, "visibility_timeout_seconds", 120)),
        resource(
            name,
            "aws_iam_role",
            Map.of(
                "name",
                name,
                "arn",
                "arn:aws:iam::" + ACCOUNT + ":role/" + name,
                "tags_all",
                tags,
                "assume_role_policy",
                Statement.document(
                    List.of(Statement.assumedBy("Service", "lambda.amazonaws.com"))))),
        resource(
            name,
            "aws_iam_role_policy",
            Map.of(
                "role",
                name,
                "name",
                "app",
                "policy",
                Statement.document(List.of(reading, sending)))));
  }

  private static Map<String, Object> resource(
      String app, String type, Map<String, Object> attributes) {
    return Map.of(
        "module",
        "module." + app,
        "mode",
        "managed",
        "type",
        type,
        "name",
        "this",
        "provider",
        "provider[\"registry.terraform.io/hashicorp/aws\"]",
        "instances",
        List.of(Map.of("schema_version", 0, "attributes", attributes)));
  }
}
