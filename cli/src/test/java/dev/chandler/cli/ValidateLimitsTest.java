package dev.chandler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import dev.chandler.api.Preset;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Limits and quotas on the real kinds, as {@code validate} reports them. */
class ValidateLimitsTest {
  private static final String NETWORK =
      "network: {vpcId: vpc-1, subnetIds: [subnet-1, subnet-2], clientSecurityGroupIds: [sg-1]}";

  @TempDir Path folder;
  private int exitCode;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Database | limits: {storageGB: {max: 5}} | spec.limits.storageGB: Database has no field "storageGB"; did you mean "storageGiB"?
          Queue    | limits: {deadLetter.maxRecieveCount: {max: 5}} | has no field "deadLetter.maxRecieveCount"; did you mean "maxReceiveCount"?
          Database | limits: {overrides.iopz: {max: 5}} | did you mean "iops"?
          Database | limits: {instanceClass: {max: 5}} | min and max are for a number, and this is a string. Use choices
          Database | limits: {storageGiB: {min: 100, max: 50}} | min is 100, which is above the max of 50
          Database | limits: {storageGiB: {max: 10}} | allows no value, since the field itself takes 20 to 65536
          Database | limits: {storageGiB: {max: big}} | spec.limits.storageGiB.max: must be a number
          Database | limits: {storageGiB: {}} | limits nothing
          Database | limits: {storageGiB: {max: 50, choices: [20]}} | has both a range and choices
          Database | limits: {storageGiB: {maxItems: 1}} | maxItems is for a list or a map
          Database | limits: {engine: {choices: [postgress]}} | did you mean "postgres"?
          Database | limits: {engineVersion: {choices: [17]}} | put it in quotes
          Database | limits: {restore: {choices: [a]}} | this has fields of its own
          Database | limits: {deletionPolicy: {choices: [Retain]}} | a Preset cannot limit deletionPolicy
          Database | limits: {overrides.instance_class: {choices: [a]}} | sets the same as instanceClass
          Database | defaults: {storageGiB: 600}, limits: {storageGiB: {max: 500}} | spec.defaults.storageGiB: is outside spec.limits.storageGiB, which allows at most 500
          Database | defaults: {maxStorageGiB: 600}, limits: {storageGiB: {max: 500}} | spec.defaults.maxStorageGiB: is outside
          """)
  void aPresetWithAWrongLimitIsRefused(String kind, String preset, String error)
      throws IOException {
    assertThat(validate(preset(kind, preset))).contains(error);
    assertThat(exitCode).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Database | storageGiB: {min: 20, max: 500} | storageGiB: 500 |
          Database | storageGiB: {min: 20, max: 500} | storageGiB: 65536 | spec.storageGiB: would be 65536, and Preset database.std allows 20 to 500. Change the spec
          Database | storageGiB: {min: 100} | | spec.storageGiB: would be 20, and Preset database.std allows at least 100
          Database | storageGiB: {max: 500} | maxStorageGiB: 501 | spec.maxStorageGiB: would be 501, and Preset database.std lets spec.storageGiB grow to at most 500
          Database | storageGiB: {max: 500}, maxStorageGiB: {max: 900} | maxStorageGiB: 900 |
          Database | maxStorageGiB: {max: 900} | storageGiB: 1000 | spec.maxStorageGiB: would be 1000
          Database | instanceClass: {choices: ['db.t4g.*']} | |
          Database | instanceClass: {choices: [db.m7g.large]} | | spec.instanceClass: would be "db.t4g.medium"
          Database | instanceClass: {choices: ['db.t4g.*']} | overrides: {instance_class: db.r7g.16xlarge} | spec.overrides.instance_class: would be "db.r7g.16xlarge"
          Database | overrides.iops: {max: 12000} | |
          Database | overrides.iops: {max: 12000} | overrides: {iops: 64000} | spec.overrides.iops: would be 64000
          Database | parameters.rds.log_retention_period: {max: 1440} | parameters: {rds.log_retention_period: '9000'} | spec.parameters.rds.log_retention_period: would be "9000"
          Database | rotateEvery: {choices: [30d]} | | spec.rotateEvery: would be unset, and Preset database.std needs a value: only "30d"
          Database | rotateEvery: {choices: [30d], required: false} | |
          Database | tags.team: {required: true} | | spec.tags.team: would be unset
          Database | region: {choices: [eu-west-1]} | |
          Database | region: {choices: [eu-west-1]} | region: us-east-1 | spec.region: would be "us-east-1"
          Cache | backupRetentionDays: {max: 7} | overrides: {snapshot_retention_limit: 35} | spec.overrides.snapshot_retention_limit: would be 35
          Cache | nodeType: {choices: [cache.t4g.small]} | overrides: {node_type: cache.r7g.large} | spec.overrides.node_type
          Queue | deadLetter.maxReceiveCount: {max: 5} | |
          Queue | deadLetter.maxReceiveCount: {max: 5} | deadLetter: {} | spec.deadLetter.maxReceiveCount: would be 10
          Queue | subscriptions: {maxItems: 1} | subscriptions: [{topic: a}, {topic: b}] | spec.subscriptions: would be 2
          KafkaCluster | authentication: {choices: [IAM]} | authentication: [IAM, SCRAM] | spec.authentication[1]: would be "SCRAM"
          KafkaCluster | brokers: {min: 6} | | spec.brokers: would be 3
          Identity | access.level: {choices: [Read]} | access: [{bucket: a, level: Read}, {bucket: b, level: Write}] | spec.access[1].level: would be "Write"
          Resource | inputs.shards: {max: 4} | recipe: r |
          Resource | inputs.shards: {max: 4} | recipe: r, inputs: {shards: '9'} | spec.inputs.shards: would be "9"
          Resource | inputs.shards: {max: 4} | recipe: r, inputs: {shards: many} | spec.inputs.shards: would be "many"
          Resource | inputs.shards: {max: 4} | recipe: r, nulls: [shards] | spec.nulls:
          Resource | inputs.pools.size: {max: 0.5} | recipe: r, inputs: {pools: [{size: 0.5}, {size: 1}]} | spec.inputs.pools[1].size: would be 1
          """)
  void noWayOfWritingASpecGoesPastALimit(String kind, String limits, String spec, String error)
      throws IOException {
    var output =
        validate(
            preset(kind, "allow: ['*'], limits: {" + limits + "}")
                + object(kind, "a", "preset: std" + (spec == null ? "" : ", " + spec)));

    assertThat(output).contains(error == null ? "2 objects are valid" : error);
    assertThat(exitCode).isEqualTo(error == null ? 0 : 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          default = 16 | | x: {max: 4} | | spec.inputs.x: would be 16, the Recipe's default, and Preset resource.std allows at most 4
          default = 16 | | x: {max: 4} | x: 4 |
          default = 16 | values: {x: 4} | x: {max: 4} | |
          default = 16 | nulls: [x] | x: {max: 4} | |
          default = 2 | values: {x: 9} | x: {max: 4} | | would be 9, the Recipe's default
          default = null | | x: {max: 4} | |
          default = 2 | | x: {max: 4, required: true} | | spec.inputs.x: would be unset
          default = ["a", "b"] | | x: {choices: [a]} | | spec.inputs.x[1]: would be "b", the Recipe's default
          default = ["a", "b"] | | x: {maxItems: 1} | | spec.inputs.x: would be 2, the Recipe's default
          default = {size = 9} | | x.size: {max: 4} | | spec.inputs.x.size: would be 9, the Recipe's default
          default = 4 * 4 | | x: {max: 4} | | spec.inputs.x: would be unset, and Preset resource.std needs a value, since the Recipe's default cannot be checked
          default = 4 * 4 | | x: {max: 4} | x: 4 |
          default = 2 | secretValues: {x: {name: a, key: b}} | x: {max: 4} | | the Recipe's default cannot be checked
          type = list(object({size = optional(number, 9)})) | | x.size: {max: 4} | x: [{size: 1}, {}] | spec.inputs.x[1].size: would be 9, the Recipe's default
          type = map(object({size = optional(number, 3 * 3)})) | | x.a.size: {max: 4} | x: {a: {}} | the Recipe's default cannot be checked
          type = object({size = optional(number)}) | | x.size: {max: 4} | x: {} |
          """)
  void anInputThatIsLeftOutIsCheckedWithItsRecipesDefault(
      String variable, String terms, String limit, String inputs, String error) throws IOException {
    var output =
        validate(
            recipe(variable, terms)
                + preset("Resource", "limits: {inputs." + limit + "}")
                + object(
                    "Resource",
                    "a",
                    "preset: std, recipe: r, inputs: {" + Strings.nullToEmpty(inputs) + "}"));

    assertThat(output).contains(error == null ? "3 objects are valid" : error);
    assertThat(exitCode).isEqualTo(error == null ? 0 : 1);
  }

  @Test
  void aRecipesDefaultCountsInAQuotaAndMayStayWithABase() throws IOException {
    var running = recipe("default = 16", null) + object("Resource", "a", "preset: std, recipe: r");
    var base = Files.writeString(folder.resolve("base.yaml"), running).toString();
    var now =
        preset("Resource", "limits: {inputs.x: {max: 4}}")
            + account("{}", "Resource.inputs.x: 10")
            + running;

    assertThat(validate(now)).contains("would be 16", "from 0 to 16");
    assertThat(validate(now, "--base", base)).contains("4 objects are valid");
    assertThat(validate(now.replace("= 16", "= 32"), "--base", base))
        .contains("It may keep the 16", "from 16 to 32");
  }

  @Test
  void aBuiltInRecipesDefaultIsCheckedUnlessAnAdoptionKeepsTheResourcesOwn() throws IOException {
    var platform =
        object("Account", "default", "region: eu-west-1, recipes: [dynamodb-table]")
            + preset("Resource", "limits: {inputs.indexes: {choices: [none]}}");
    var table = "preset: std, recipe: dynamodb-table, inputs: {hash_key: id}";

    assertThat(validate(platform + object("Resource", "a", table)))
        .contains("1 error", "spec.inputs.indexes: would be {}, the Recipe's default");
    assertThat(validate(platform + object("Resource", "a", table + ", name: old, adopt: true")))
        .contains("3 objects are valid")
        .doesNotContain("would be");
  }

  private static String recipe(String variable, String terms) {
    return object(
        "Recipe",
        "r",
        "namespaces: {}, inputs: [x], module: {files: {main.tf: 'variable \"x\" { %s }'}}, %s"
            .formatted(variable, Strings.nullToEmpty(terms)));
  }

  @Test
  void aLimitLetsTeamsSetItsFieldAndNoOther() throws IOException {
    var preset = preset("Database", "defaults: {storageGiB: 50}, limits: {storageGiB: {max: 500}}");

    assertThat(
            validate(
                preset + object("Database", "a", "preset: std, storageGiB: 90, multiAz: false")))
        .contains("1 error", "spec.multiAz", "Teams may set storageGiB");
  }

  @Test
  void aReplicaOrARestoreHasTheStorageOfItsSource() throws IOException {
    var output =
        validate(
            preset("Database", "limits: {storageGiB: {max: 500}}")
                + object("Database", "big", "storageGiB: 900")
                + object("Database", "r", "preset: std, replicaOf: big")
                + object(
                    "Database",
                    "c",
                    "preset: std, restore: {from: big, time: '2027-01-01T00:00:00Z'}"));

    assertThat(output).contains("2 errors", "spec.storageGiB: would be 900");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Databse: 1 | spec.quotas[0].max.Databse: unknown kind; did you mean "Database"?
          Database.storageGB: 1 | did you mean "Database.storageGiB"?
          Cache.node: 1 | did you mean "Cache.nodes"?
          Database.engine: 1 | only a number can be added up, and this is a string
          Database: -1 | must be at least 0
          """)
  void anAccountWithAWrongQuotaIsRefused(String max, String error) throws IOException {
    assertThat(validate(account("{}", max))).contains(error);
    assertThat(exitCode).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Bucket: 1 | Bucket | | | metadata.name: would raise the number of Bucket objects from 1 to 2, and Account default allows at most 1
          Database.storageGiB: 500 | Database | storageGiB: 100 | maxStorageGiB: 401 | spec.maxStorageGiB: would raise the total of Database.storageGiB from 100 to 501
          Database.storageGiB: 500 | Database | storageGiB: 300 | replicaOf: a | from 300 to 600
          Cache.nodes: 10 | Cache | | shards: 3, replicas: 2 | spec.shards: would raise the total of Cache.nodes from 2 to 11
          KafkaCluster.storageGiB: 500 | KafkaCluster | | brokers: 4 | from 200 to 600
          Resource.inputs.shards: 4 | Resource | recipe: r, inputs: {shards: -9} | recipe: r, inputs: {shards: 5} | from 0 to 5
          """)
  void theObjectsInTheFilesCountTogether(
      String max, String kind, String first, String second, String error) throws IOException {
    assertThat(validate(account("{}", max) + object(kind, "a", first) + object(kind, "b", second)))
        .contains("1 error", error);
  }

  @Test
  void aQuotaAppliesOnlyWhereTheFilesShowThatItDoes() throws IOException {
    var dev = account("{matchLabels: {tier: dev}}", "Bucket: 0") + object("Bucket", "a", "");
    var named =
        account("{matchLabels: {kubernetes.io/metadata.name: shop}}", "Bucket: 0")
            + object("Bucket", "a", "");
    var namespace =
        "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tier: dev}}}\n";

    assertThat(validate(dev, "-n", "shop")).contains("2 objects are valid");
    assertThat(validate(dev + namespace, "-n", "shop")).contains("in namespace shop from 0 to 1");
    assertThat(validate(named, "-n", "shop")).contains("in namespace shop from 0 to 1");
    assertThat(validate(named, "-n", "other")).contains("2 objects are valid");
  }

  @Test
  void withABaseWhatWasThereMayStayButNotGrow() throws IOException {
    var platform =
        preset("Database", "limits: {storageGiB: {max: 500}}")
            + account("{}", "Database.storageGiB: 700");
    var large = object("Database", "a", "preset: std, storageGiB: 800");
    var base = Files.writeString(folder.resolve("base.yaml"), large).toString();

    assertThat(validate(platform + large)).contains("would be 800", "from 0 to 800");
    assertThat(validate(platform + large, "--base", base)).contains("3 objects are valid");
    assertThat(validate(platform + large.replace("800", "900"), "--base", base))
        .contains("It may keep the 800", "from 800 to 900");
  }

  @Test
  void aSourceIsChargedForTheReplicasThatGrowWithIt() throws IOException {
    var replica = object("Database", "r", "replicaOf: a");
    var base =
        Files.writeString(
            folder.resolve("base.yaml"), object("Database", "a", "storageGiB: 100") + replica);
    var now =
        account("{}", "Database.storageGiB: 500")
            + object("Database", "a", "storageGiB: 300")
            + replica;

    assertThat(validate(now, "--base", base.toString()))
        .contains("app.yaml:4: spec.storageGiB", "from 200 to 600");
  }

  @Test
  void whatAnAdoptedResourceHasIsLeftToThePlan() throws IOException {
    var output =
        validate(
            preset("Database", "limits: {storageGiB: {max: 500}}")
                + object("Database", "a", "preset: std, name: old, adopt: true, storageGiB: 900"));

    assertThat(output).contains("note: ", "would be 900", "2 objects are valid");
  }

  @Test
  void anEnormousSizeGetsAWarningUnlessSomeoneHasSetABound() throws IOException {
    var huge = object("Database", "a", "preset: std, storageGiB: 65536");

    assertThat(validate(huge))
        .contains(
            "warning: ", "spec.storageGiB: makes Database.storageGiB 65536", "1 object is valid");
    assertThat(validate(huge + preset("Database", "limits: {storageGiB: {max: 65536}}")))
        .doesNotContain("warning");
    assertThat(validate(huge + account("{}", "Database.storageGiB: 70000")))
        .doesNotContain("warning");
  }

  @Test
  void theExampleIsValid() throws IOException {
    var example = Path.of(System.getProperty("chandler.checkout"), "examples/limits/limits.yaml");

    assertThat(validate(Files.readString(example)))
        .isEqualToIgnoringNewLines("4 objects are valid");
  }

  private static String object(String kind, String name, String spec) {
    return "---\n{apiVersion: chandler.dev/v1, kind: %s, metadata: {name: %s}, spec: {%s}}\n"
        .formatted(kind, name, spec == null ? "" : spec);
  }

  private static String preset(String kind, String spec) {
    return object("Preset", Preset.nameOf(kind, "std"), spec);
  }

  private static String account(String selector, String max) {
    return object(
        "Account",
        "default",
        "region: eu-west-1, %s, quotas: [{namespaces: %s, max: {%s}}]"
            .formatted(NETWORK, selector, max));
  }

  /** Returns all that the command prints. */
  private String validate(String manifests, String... flags) throws IOException {
    var file = Files.writeString(folder.resolve("app.yaml"), manifests);
    var output = new StringWriter();
    var writer = new PrintWriter(output, true);
    exitCode =
        Main.commandLine()
            .setOut(writer)
            .setErr(writer)
            .execute(
                Stream.concat(Stream.of("validate", "-f", file.toString()), Stream.of(flags))
                    .toArray(String[]::new));
    return output.toString();
  }
}
