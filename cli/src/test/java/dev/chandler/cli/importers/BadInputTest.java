package dev.chandler.cli.importers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
  private static final String GOOD =
      "- {provider: rds, identifier: good, defaults: /postgres.yml}\n";

  private final Path outside;
  private final Sample tree;

  BadInputTest(@TempDir Path folder) {
    outside = folder;
    tree = new Sample(folder.resolve("tree"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      just text | [0]: must be a map
      {provider: s3} | identifier: is required
      {provider: s3, identifier: files, tags: {a: 'b,c'}} | tags: as spec.tags.a
      {provider: s3, identifier: files, annotations: [a, b]} | annotations: must be a map
      {provider: rds, identifier: d, defaults: /none.yml} | defaults: there is no file
      {provider: rds, identifier: d, defaults: /../x.yml} | defaults: leads out of
      {provider: rds, identifier: d, defaults: /postgres.yml, overrides: {port: 010}} | port: must be a whole number
      {provider: rds, identifier: d, defaults: /postgres.yml, overrides: {multi_az: perhaps}} | multi_az: must be true or false
      {provider: rds, identifier: d, defaults: /postgres.yml, replica_source: d} | replica_source: the old pipeline has no other
      {provider: rds, identifier: d, defaults: /postgres.yml, region: us-east-1, availability_zone: eu-west-1a} | is not in region
      {provider: s3, identifier: files, output_resource_name: Not_A_Secret} | output_resource_name: as spec.secret.name of Bucket
      {provider: s3, identifier: files, bucket_policy: '{"Statement": '} | bucket_policy: must be a map, or one in JSON
      {provider: s3, identifier: files, overrides: {lifecycle_rules: [{expiration: {days: 1}}]}} | enabled: is required
      {provider: aws-iam-role, identifier: r} | assume_role: is required
      {provider: aws-iam-service-account, identifier: u, user_policy: {Statement: [{Action: a}]}} | neither Allow nor Deny
      {provider: aws-iam-service-account, identifier: u, user_policy: {Statement: [{Effect: Deny, Action: 's3:*'}]}} | user_policy: as spec.statements[0]
      {provider: dynamodb, identifier: t} | specs: lists no tables
      {provider: sqs, identifier: q, specs: [{defaults: /queue.yml, queues: [{key: aws_region, value: q}]}]} | already has a key aws_region
      {provider: sqs, identifier: q, specs: []} | specs: lists no queues
      """)
  void aBadEntryIsNamedAndHidesNoOther(String entry, String message) {
    var run = tree.importing("- " + entry + "\n" + GOOD);
    assertThat(run.exit()).isOne();
    assertThat(run.err().lines())
        .anySatisfy(it -> assertThat(it).startsWith("error: ").contains("shop.yml:8: ", message));
    assertThat(run.objects()).containsExactly("database/good");
    assertThat(run.removed()).containsExactly("aws_db_instance.good");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {provider: rds, identifier: d, tags: {a: 'b,c'}} | database/d | tags: | spec.tags.a
      {provider: rds, identifier: d, overrides: {allocated_storage: 5}} | database/d | allocated_storage: | spec.storageGiB
      {provider: msk, identifier: k, overrides: {number_of_broker_nodes: 0}} | kafkacluster/k | number_of_broker_nodes: | spec.brokers
      """)
  void aValueThatNoManifestCanHaveIsLeftToAdoption(
      String entry, String object, String field, String refused) {
    var run = tree.importing("- " + entry);
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.objects()).contains(object);
    assertThat(run.err().lines())
        .anySatisfy(
            it ->
                assertThat(it)
                    .startsWith("not carried: ")
                    .contains("shop.yml:8: ", field + " stays", refused));
  }

  @Test
  void aNameThatNoManifestCanHaveStays() {
    var run =
        tree.importing(
            "- {provider: s3, identifier: Not_A_Bucket, output_resource_name: s}\n" + GOOD);
    assertThat(run.err())
        .containsPattern(
            "not moved: .*shop.yml:8: .*identifier: no Bucket can describe it: spec.name");
    assertThat(run.objects()).containsExactly("database/good");
    assertThat(run.removed()).containsExactly("aws_db_instance.good");
  }

  @Test
  void twinsAreBothRefused() {
    tree.namespace("prod", "other", "- {provider: s3, identifier: twice}");
    var run =
        tree.importing(
            GOOD
                + "- {provider: s3, identifier: twice}\n- {provider: s3, identifier: one, output_resource_name: s}\n- {provider: s3, identifier: two, output_resource_name: s}");
    assertThat(run.objects()).containsExactly("database/good");
    assertThat(run.err())
        .contains("the cloud name twice is also that of", "Secret s is also that of s3 one");
  }

  @Test
  void aBrokenFileIsOneErrorAndOtherFilesAreNotParsed() {
    tree.file("template.yml", "{% for x in y %}");
    tree.file("broken.yml", "name: a\nexternalResources: [\n");
    tree.file("bad.yml", "engine: postgres\nengine: mysql\n");
    var run = tree.importing(GOOD + "- {provider: rds, identifier: d, defaults: /bad.yml}");
    assertThat(run.err())
        .contains(
            "broken.yml:3: is not valid YAML", "bad.yml:2: engine: duplicate key", "Errors: 2.");
    assertThat(run.objects()).containsExactly("database/good");
  }

  @Test
  void noLinkLeadsOutOfTheTree() throws IOException {
    var target = Files.writeString(outside.resolve("x.yml"), "{" + Sample.POSTGRES + "}");
    Files.createSymbolicLink(tree.folder().resolve("link.yml"), target);
    Files.createSymbolicLink(tree.folder().resolve("loop"), tree.folder());
    var run = tree.importing(GOOD + "- {provider: rds, identifier: d, defaults: /link.yml}");
    assertThat(run.err())
        .contains("defaults: leads out of", "link.yml: is a link that leads out of");
    assertThat(run.objects()).containsExactly("database/good");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void filesSavedOnWindowsReadTheSame(Charset charset) throws IOException {
    var expected = tree.importing(GOOD);
    for (var name : List.of("prod/shop.yml", "account.yml", "postgres.yml")) {
      var file = tree.folder().resolve(name);
      Files.write(
          file, ("\uFEFF" + Files.readString(file).replace("\n", "\r\n")).getBytes(charset));
    }
    assertThat(expected.objects()).containsExactly("database/good");
    assertThat(Imported.from(tree.folder())).isEqualTo(expected);
  }

  @Test
  void aFolderThatIsNoTreeFails() {
    assertThat(Imported.from(tree.folder()))
        .matches(it -> it.exit() == 1 && it.err().contains("has entries under externalResources"));
    assertThat(Imported.from(outside.resolve("none")).err()).contains("no such file or folder");
    assertThat(Imported.from(Imported.EXAMPLE.resolve("data")).err())
        .contains("holds both data and resources");
  }
}
