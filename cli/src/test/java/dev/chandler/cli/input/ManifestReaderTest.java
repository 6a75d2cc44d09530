package dev.chandler.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.IntNode;
import dev.chandler.manifests.document.Limits;
import dev.chandler.manifests.files.ManifestSet;
import dev.chandler.manifests.schema.SchemaCheck;
import dev.chandler.operator.kinds.AllKinds;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestReaderTest {
  private static final String BUCKET =
      "apiVersion: chandler.dev/v1\nkind: Bucket\nmetadata: {name: a}\n";

  @TempDir Path folder;

  static Stream<String> waysToSaveOneBucket() {
    var json =
        "{\n\t\"apiVersion\": \"chandler.dev/v1\",\n\t\"kind\": \"Bucket\",\n\t\"metadata\": {\"name\": \"a\"}, \"spec\": null\n}";
    return Stream.of(
        BUCKET,
        BUCKET.strip(),
        BUCKET + "spec:\n",
        "---\n# nothing\n---\n\n--- # a comment\n" + BUCKET + "...\n---\n",
        "%YAML 1.1\n---\n" + BUCKET,
        "\uFEFF" + BUCKET.replace("\n", "\r\n"),
        "{apiVersion: chandler.dev/v1, kind: Bucket, metadata: {name: a}}",
        json,
        "\uFEFF{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [" + json + "]}",
        "apiVersion: v1\nkind: List\nmetadata: {resourceVersion: \"\"}\nitems:\n- "
            + BUCKET.indent(2).strip(),
        """
        apiVersion: chandler.dev/v1
        kind: Bucket
        metadata:
          name: a
          creationTimestamp: "2030-01-01T00:00:00Z"
          generation: 3
          resourceVersion: "17"
          uid: 0e3d
          managedFields: [{manager: kubectl}]
        status: {conditions: [{type: Ready}], later: field}
        """);
  }

  @ParameterizedTest
  @MethodSource("waysToSaveOneBucket")
  void readsFilesAsPeopleSaveThem(String text) throws IOException {
    assertThat(read(text).valid())
        .singleElement()
        .satisfies(
            it ->
                assertThat(it.desired().toString())
                    .isEqualTo(
                        "{\"apiVersion\":\"chandler.dev/v1\",\"kind\":\"Bucket\",\"metadata\":{\"name\":\"a\"},\"spec\":{}}"));
  }

  @Test
  void readsUtf16() throws IOException {
    assertThat(read(("\uFEFF" + BUCKET).getBytes(StandardCharsets.UTF_16LE)).valid()).hasSize(1);
  }

  @Test
  void mergesAnchorsWithOwnKeysWinning() throws IOException {
    var input =
        read(
            """
            apiVersion: chandler.dev/v1
            kind: Bucket
            metadata:
              name: a
              labels: &common {team: shop, since: 2030-01-01}
            spec:
              tags:
                team: own
                <<: *common
            """);

    assertThat(input.valid().getFirst().tree().at("/spec/tags").toString())
        .isEqualTo("{\"team\":\"own\",\"since\":\"2030-01-01\"}");
  }

  @Test
  void typesOtherKindsAsKubectlDoes() throws IOException {
    var tree =
        read("apiVersion: v1\nkind: X\nmetadata: {name: a}\nv: [0o644, 0x1F, 9007199254740993, 1.5, no, 'no', 1:30, !!str 5, ~]")
            .valid()
            .getFirst()
            .tree();

    assertThat(tree.get("v").toString())
        .isEqualTo("[420,31,9007199254740993,1.5,false,\"no\",\"1:30\",\"5\",null]");
  }

  @Test
  void listsEveryErrorWithItsLineAndField() throws IOException {
    var errors =
        errors(
            """
            apiVersion: chandler.dev/v1
            kind: Bucket
            metadata: {name: a}
            spec:
              versionning: false
              tags: {country: no, team: a, team: b}
              lifecycle:
                - expireAfterDays: soon
            ---
            apiVersion: chandler.dev/v1
            kind: Identity
            metadata:
            \tname: b
            ---
            apiVersion: chandler.dev/v1
            kind: Identity
            metadata: {name: c}
            spec:
              access:
                - {bucket: a, level: readwrite}
                - {buckett: a}
            ---
            {apiVersion: chandler.dev/v1, kind: Buckt, metadata: {name: d}}
            """);

    assertThat(errors)
        .containsExactlyInAnyOrder(
            "5: spec.versionning: unknown field; did you mean \"versioning\"?",
            "6: spec.tags.team: duplicate key; it is also on line 6",
            "6: spec.tags.country: must be a string, not a boolean; put it in quotes",
            "8: spec.lifecycle[0].expireAfterDays: must be a whole number, not a string",
            "13: name: is indented with a tab; YAML needs spaces",
            "20: spec.access[0].level: \"readwrite\" is not allowed; did you mean \"ReadWrite\"?",
            "21: spec.access[1].buckett: unknown field; did you mean \"bucket\"?",
            "21: spec.access[1].level: is required",
            "23: kind: unknown kind \"Buckt\"; did you mean \"Bucket\"?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{name: a..b} | spec.name: S3 does not allow two dots",
        "{name: a.b.c, overrides: {acceleration_status: Enabled}} | acceleration_status: S3 cannot accelerate",
        "{versioning: false, overrides: {object_lock_enabled: true}} | object_lock_enabled: needs spec.versioning",
        "{name: 10.0.0.1} | spec.name: S3 does not allow a name that looks like an IP",
        "{name: Upper} | spec.name: \"Upper\" is not valid",
        "{tags: {'aws:x': a}} | spec.tags.aws:x: keys that start with aws:",
        "{tags: {a: 'x,y'}} | spec.tags.a: AWS allows only",
        "{lifecycle: [{prefix: , expireAfterDays: 1}]} | spec.lifecycle[0].prefix: is empty",
        "{lifecycle: [{prefix: '', expireAfterDays: 1}]} | spec.lifecycle[0].prefix: must have at least 1",
        "{adopt: true} | spec.adopt: needs spec.name",
        "{overrides: {provisioner: {local-exec: {command: id}}}} | spec.overrides.provisioner: is not an argument of aws_s3_bucket",
        "{overrides: {force_destroyy: true}} | did you mean \"force_destroy\"",
        "{lifecycle: [{prefix: a}]} | spec.lifecycle[0]: does nothing",
        "{lifecycle: [{expireAfterDays: 99999999999}]} | must be at most 36500",
        "{lifecycle: [{transitions: [{afterDays: 5, storageClass: STANDARD_IA}]}]} | afterDays: must be at least 30",
        "{cors: [{origins: ['*.*'], methods: [GET]}]} | spec.cors[0].origins[0]: S3 allows only one *"
      })
  void refusesWhatS3Would(String spec, String error) throws IOException {
    assertThat(errors(BUCKET + "spec: " + spec))
        .singleElement()
        .asString()
        .startsWith("4: ")
        .contains(error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Account      | {region: us-east-1, namespaces: {matchLabels: }}                       | spec.namespaces.matchLabels: is empty
          Account      | {region: us-east-1, namespaces: {matchLabels: {}}}                     | spec.namespaces.matchLabels: is empty
          Account      | {region: us-east-1, namespaces: }                                      | spec.namespaces: is blank
          Account      | {region: us-east-1, adoptable: [{name: a, namespaces: {matchExpressions: []}}]} | spec.adoptable[0].namespaces.matchExpressions: is empty
          KafkaCluster | {sharedWith: {matchLabels: {a: b}, matchExpressions: }}                | spec.sharedWith.matchExpressions: is empty
          KafkaCluster | {sharedWith: {matchExpressions: [{key: a, operator: NotIn, values: }]}} | spec.sharedWith.matchExpressions[0].values: is empty
          Topic        | {sharedWith: {matchLabels: , level: Read}}                             | spec.sharedWith.matchLabels: is empty
          Bucket       | {sharedWith: }                                                         | spec.sharedWith: is blank
          KafkaCluster | {sharedWith: {}}                                                       |
          KafkaCluster | {sharedWith: {matchExpressions: [{key: a, operator: Exists}]}}         |
          Bucket       | {lifecycle: [{expireAfterDays: 030}]}                                  | spec.lifecycle[0].expireAfterDays: 030 has a leading zero
          Bucket       | {lifecycle: [{expireAfterDays: 0_30}]}                                 | 0_30 has a leading zero
          Bucket       | {tags: {a: '030', 010: b}}                                             |
          Resource     | {recipe: r, inputs: {a: [09]}}                                         | spec.inputs.a[0]: 09 has a leading zero
          Resource     | {recipe: r, inputs: {a: -01.5}}                                        | -01.5 has a leading zero
          Resource     | {recipe: r, inputs: {a: 0, b: 0.5, c: 0x1F, d: 0o17, e: 01-02, defaultMode: 0644}} |
          Identity     | {access: [{bucket: a, prefix: exports/, level: Read}]}                 |
          Identity     | {access: [{queue: a, prefix: exports/, level: Read}]}                  | spec.access[0].prefix: is only for a bucket or a kafkaCluster
          Identity     | {access: [{kafkaCluster: a, prefix: a/, level: Read}]}                 | spec.access[0].prefix: for a kafkaCluster, has up to 249 letters, digits and ._-
          """)
  void refusesWhatWouldMeanSomethingElse(String kind, String spec, String error)
      throws IOException {
    var errors = errors(BUCKET.replace("Bucket", kind) + "spec: " + spec);

    if (error == null) {
      assertThat(errors).isEmpty();
    } else {
      assertThat(errors).singleElement().asString().startsWith("4: ").contains(error);
    }
  }

  @Test
  void namesANoBreakSpace() throws IOException {
    assertThat(errors(BUCKET.replaceFirst(" ", "\u00a0")))
        .singleElement()
        .asString()
        .contains("line 1 has a no-break space");
  }

  @Test
  void listsTheValidFieldsOnce() throws IOException {
    var bucket = BUCKET + "spec: {zzzzzz: 1, yyyyyy: 2}\n";

    assertThat(errors(bucket + "---\n" + bucket.replace("name: a", "name: b")))
        .hasSize(4)
        .allMatch(it -> it.contains("unknown field"))
        .filteredOn(it -> it.contains("versioning"))
        .hasSize(1);
  }

  @Test
  void findsAMountThatWouldHideABinding() throws IOException {
    var errors =
        errors(
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: a, annotations: {chandler.dev/uses: bucket/a}}
            spec:
              volumes: [{name: own, emptyDir: {}}]
              containers: [{name: app, volumeMounts: [{name: own, mountPath: /bindings/a}]}]
            """);

    assertThat(errors).singleElement().asString().contains("\"own\" at /bindings/a");
  }

  @Test
  void placesErrorsInJsonAndInLists() throws IOException {
    var list =
        "{\"kind\": \"List\", \"items\": [\n{\"apiVersion\": \"chandler.dev/v1\", \"kind\": \"Bucket\",\n\"metadata\": {\"name\": \"a\",\n\"name\": \"a\"},\n\"spce\": {}}]}";

    assertThat(errors(list))
        .containsExactly(
            "4: items[0].metadata.name: duplicate key; it is also on line 3",
            "5: spce: unknown field; did you mean \"spec\"?");
  }

  @Test
  void checksThePodAnnotationsOfWorkloads() throws IOException {
    var errors =
        errors(
            """
            apiVersion: apps/v1
            kind: Deployment
            metadata:
              name: a
              annotations: {chandler.dev/uses: bucket/a}
            spec:
              template:
                metadata:
                  annotations:
                    chandler.dev/use: bucket/a
                spec: {containers: [{name: app}]}
            """);

    assertThat(errors)
        .satisfiesExactly(
            it -> assertThat(it).startsWith("5: ").contains("move it to spec.template"),
            it -> assertThat(it).startsWith("10: ").contains("did you mean \"chandler.dev/uses\""));
  }

  @Test
  void refusesAnObjectThatIsDeclaredTwice() throws IOException {
    assertThat(errors(BUCKET + "---\n" + BUCKET))
        .singleElement()
        .asString()
        .startsWith("7: metadata.name: bucket/a is declared twice");
  }

  @Test
  void saysWhereAFileIsNotUtf8() throws IOException {
    assertThat(read((BUCKET + "# café\n").getBytes(StandardCharsets.ISO_8859_1)).errors())
        .singleElement()
        .asString()
        .endsWith(":4: is not UTF-8 text; save the file as UTF-8");
  }

  @Test
  @Timeout(20)
  void refusesInputPastTheLimits() throws IOException {
    var bomb =
        IntStream.range(1, 30)
            .mapToObj(i -> "a%d: &a%d [*a%d, *a%3$d, *a%3$d]\n".formatted(i, i, i - 1))
            .collect(joining("", "a0: &a0 x\n", ""));

    assertThat(errors(bomb))
        .singleElement()
        .asString()
        .contains("aliases that stand for more than 100000");
    assertThat(errors("a: " + "[".repeat(1_000_000)))
        .containsExactly("1: is nested more than 64 levels deep");
    assertThat(errors("{\"a\":".repeat(100_000)))
        .containsExactly("1: is nested more than 64 levels deep");
    assertThat(errors("#".repeat(Limits.FILE_BYTES + 1)))
        .singleElement()
        .asString()
        .contains("limit of 8 MiB");
  }

  @Test
  void noDamageToAFileEndsInAnException() throws IOException {
    var shop =
        Files.readString(
                Path.of(System.getProperty("chandler.checkout"), "examples/shop/shop.yaml"))
            + "---\n"
            + BUCKET
            + "spec: {cors: [{origins: [a], methods: [GET]}]}";
    var random = new Random(1);
    var marks = "\t\n:-[]{}&*!|>'\"%@#,?~0\u0000 ";
    int refused = 0;
    for (int i = 0; i < 1500; i++) {
      int at = random.nextInt(shop.length() - 10);
      refused +=
          read(shop.substring(0, at)
                      + marks.charAt(random.nextInt(marks.length()))
                      + shop.substring(at + random.nextInt(10)))
                  .errors()
                  .isEmpty()
              ? 0
              : 1;
    }
    assertThat(refused).isBetween(500, 1499);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Account | a | {region: us-east-1, ephemeral: {namespaces: {matchLabels: {a: b}}, ttl: 72}} | ttl: a duration needs a unit, such as 72h, 72m or 72s",
        "Database | a | {rotateEvery: '30'} | rotateEvery: a duration needs a unit, such as 30h",
        "Database | a | {rotateEvery: off} | rotateEvery: must be a duration, not a boolean",
        "Cache | a | {rotationGrace: 1.5} | rotationGrace: a duration needs a whole number and a unit",
        "Addon | a | {git: {url: 'https://a.example/b', interval: 5}} | interval: a duration needs a unit",
        "Preset | cache.a | {defaults: {rotateEvery: 7}} | rotateEvery: a duration needs a unit"
      })
  void aDurationIsNeverToldToUseQuotes(String kind, String name, String spec, String error)
      throws IOException {
    var text =
        "{apiVersion: chandler.dev/v1, kind: %s, metadata: {name: %s}, spec: %s}"
            .formatted(kind, name, spec);

    assertThat(errors(text)).singleElement().asString().contains(error);
  }

  @Test
  void everyFieldThatTakesADurationAsksForAUnit() {
    var fields =
        AllKinds.OFFLINE.stream()
            .flatMap(it -> it.schema().at("/properties/spec").findParents("pattern").stream())
            .filter(it -> it.path("pattern").isTextual())
            .filter(it -> "72h".matches(it.path("pattern").asText()))
            .filter(it -> !"72x".matches(it.path("pattern").asText()))
            .toList();

    assertThat(fields)
        .hasSizeGreaterThan(10)
        .flatMap(it -> SchemaCheck.problems(IntNode.valueOf(72), it, "a"))
        .hasSameSizeAs(fields)
        .allMatch(it -> it.message().contains("such as 72h"));
  }

  private List<String> errors(String text) throws IOException {
    return read(text).errors().stream()
        .map(it -> it.toString().replace(folder.resolve("app.yaml") + ":", ""))
        .toList();
  }

  private ManifestSet read(String text) throws IOException {
    return read(text.getBytes(UTF_8));
  }

  private ManifestSet read(byte[] bytes) throws IOException {
    Files.write(folder.resolve("app.yaml"), bytes);
    return FileOptions.READER.read(List.of(folder), false, Optional.empty());
  }
}
