package dev.chandler.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.databricks.sdk.service.catalog.ListCatalogsRequest;
import com.google.common.collect.Streams;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.e2e.addon.Repository;
import dev.chandler.e2e.addon.Trial;
import dev.chandler.e2e.databricks.Tenant;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A sort of object that {@link ChaosTest} makes, changes and deletes. Each has a name of its own.
 */
interface Target {
  /** What is counted among the kills. */
  String label();

  /** The kind of the object that makes something. */
  String kind();

  /** The manifests of one, the last of which is that object. The mark must reach the cloud. */
  List<String> manifests(String name, String mark);

  /** About how many writes making or removing one takes. A kill comes at one of those. */
  int writes();

  /** What the services themselves say that they have for it. */
  List<String> made(String name) throws IOException;

  /** A kind with one main resource in AWS. */
  record Plain(Team team, Specimen specimen) implements Target {
    @Override
    public String label() {
      return kind();
    }

    @Override
    public String kind() {
      return specimen.kind;
    }

    @Override
    public List<String> manifests(String name, String mark) {
      return List.of(
          Team.manifest(
              kind(),
              name,
              specimen.spec(team, "deletionPolicy: Delete, tags: {mark: " + mark + "}")));
    }

    @Override
    public int writes() {
      return specimen.calls.writes();
    }

    @Override
    public List<String> made(String name) {
      return specimen.list(team.rig().cloud(), team.prefix() + name);
    }
  }

  /** A Queue whose changes come from a Preset or an Account of its own. */
  record Following(Team team, String label) implements Target {
    @Override
    public String kind() {
      return "Queue";
    }

    @Override
    public List<String> manifests(String name, String mark) {
      var own = team.prefix() + name;
      var source =
          label.equals("Preset")
              ? Team.manifest(label, "queue." + own, "{defaults: {tags: {mark: " + mark + "}}}")
              : Team.manifest(
                  label,
                  own,
                  "{region: us-east-1, endpoint: '"
                      + team.rig().gateway().address()
                      + "', namespaces: {}, tags: {mark: "
                      + mark
                      + "}}");
      return List.of(
          source,
          Team.manifest(
              kind(),
              name,
              "{deletionPolicy: Delete, " + label.toLowerCase(Locale.ROOT) + ": " + own + "}"));
    }

    @Override
    public int writes() {
      return 1;
    }

    @Override
    public List<String> made(String name) {
      return Specimen.QUEUE.list(team.rig().cloud(), team.prefix() + name);
    }
  }

  /** A Recipe of its own, whose key has no name to be found by. */
  record Keyed(Team team) implements Target {
    private static final String MODULE =
        """
        variable "name" { type = string }
        variable "tags" { type = map(string) }
        variable "mark" { type = string }
        resource "aws_kms_key" "this" {
          description         = var.name
          enable_key_rotation = true
          tags                = merge(var.tags, { mark = var.mark })
        }
        """;

    @Override
    public String label() {
      return "Recipe";
    }

    @Override
    public String kind() {
      return "Resource";
    }

    @Override
    public List<String> manifests(String name, String mark) {
      var recipe =
          Map.of(
              "namespaces",
              Map.of(),
              "values",
              Map.of("mark", mark),
              "module",
              Map.of("files", Map.of("main.tf", MODULE)));
      return List.of(
          Team.manifest(label(), team.prefix() + name, Json.write(recipe)),
          Team.manifest(
              kind(),
              name,
              "{deletionPolicy: Delete, forceDestroy: true, recipe: "
                  + team.prefix()
                  + name
                  + "}"));
    }

    @Override
    public int writes() {
      return 1;
    }

    @Override
    public List<String> made(String name) {
      var kms = team.rig().cloud().kms();
      return kms.listKeysPaginator().keys().stream()
          .map(key -> kms.describeKey(it -> it.keyId(key.keyId())).keyMetadata())
          .filter(
              it -> it.deletionDate() == null && it.description().startsWith(team.prefix() + name))
          .map(it -> it.description())
          .toList();
    }
  }

  /** In a Databricks account of its own. */
  record Lakehouse(Team team) implements Target {
    @Override
    public String label() {
      return kind();
    }

    @Override
    public String kind() {
      return "Lakehouse";
    }

    @Override
    public List<String> manifests(String name, String mark) {
      var system = new Team(team.rig(), Api.NAMESPACE);
      if (system.secretResource(name).get() == null) {
        system.createSecret(name, Rig.io(() -> team.rig().gateway().databricksAccount(name)));
      }
      return List.of(
          Team.manifest(
              kind(),
              name,
              "{deletionPolicy: Delete, forceDestroy: true, namespaces: {}, databricks: "
                  + name
                  + ", tags: {mark: "
                  + mark
                  + "}}"));
    }

    @Override
    public int writes() {
      return 15;
    }

    @Override
    public List<String> made(String name) throws IOException {
      var account = Tenant.sessionOf(team.rig().gateway().databricksAccount(name)).account();
      var workspaces =
          Streams.stream(account.workspaces().list()).map(it -> it.getWorkspaceName()).toList();
      assertThat(
              List.of(
                  account.networks().list(),
                  account.credentials().list(),
                  account.storage().list(),
                  account.metastores().list()))
          .allSatisfy(it -> assertThat(it).hasSameSizeAs(workspaces));
      assertThat(team.rig().cloud().buckets(name)).hasSize(2 * workspaces.size());
      return workspaces;
    }
  }

  /** In one Lakehouse, which no kill is aimed at. */
  record Catalog(Team team) implements Target {
    private static final String HOME = "catalogs";

    @Override
    public String label() {
      return kind();
    }

    @Override
    public String kind() {
      return "Catalog";
    }

    @Override
    public List<String> manifests(String name, String mark) {
      new Lakehouse(team).manifests(HOME, "none").forEach(team::apply);
      team.awaitReady("Lakehouse", HOME);
      return List.of(
          Team.manifest(
              kind(),
              name,
              "{deletionPolicy: Delete, lakehouse: " + HOME + ", comment: " + mark + "}"));
    }

    @Override
    public int writes() {
      return 8;
    }

    @Override
    public List<String> made(String name) throws IOException {
      var workspace =
          Tenant.sessionOf(team.rig().gateway().databricksAccount(HOME))
              .workspace(team.status("Lakehouse", HOME).field("host").orElseThrow());
      var catalogs =
          Streams.stream(workspace.catalogs().list(new ListCatalogsRequest()))
              .map(it -> it.getName())
              .filter(it -> it.contains(name))
              .toList();
      assertThat(List.of(team.rig().cloud().buckets(name), team.rig().cloud().roles(name)))
          .allSatisfy(it -> assertThat(it).hasSameSizeAs(catalogs));
      return catalogs;
    }
  }

  /** Its writes go to the cluster, so {@link ChaosTest} kills its operator as Helm starts. */
  record Addon(Team team, Repository charts) implements Target {
    @Override
    public String label() {
      return kind();
    }

    @Override
    public String kind() {
      return "Addon";
    }

    @Override
    public List<String> manifests(String name, String mark) {
      return List.of(
          Team.manifest(
              kind(), name, "{" + charts.widget("1.0.0") + ", values: {greeting: " + mark + "}}"));
    }

    @Override
    public int writes() {
      return 1;
    }

    @Override
    public List<String> made(String name) {
      var history = new Trial(team, name, charts).history();
      assertThat(history).noneMatch(it -> it.startsWith("pending"));
      return history.stream().filter("deployed"::equals).toList();
    }
  }
}
