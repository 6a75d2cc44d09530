package dev.chandler.e2e.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import com.databricks.sdk.service.iam.WorkspacePermission;
import com.databricks.sdk.service.provisioning.WorkspaceStatus;
import com.databricks.sdk.service.settings.GetDefaultNamespaceSettingRequest;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.collect.Iterables;
import dev.chandler.core.Progress;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.Principals;
import dev.chandler.databricks.WorkspaceAssignments;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An apply that ends between a write to Databricks and its record, in memory. */
class InterruptedApplyTest {
  private static final String GROUP = "metastore-admins";
  private static final String ANALYST = "analyst@example.com";

  private final Example example = new Example();
  private final Principals principals = new Principals(example.session);

  @Test
  void aGroupLosesItsAdminRightsWhenTheEditIsUndone() {
    var analysts = principals.group("analysts").orElseThrow();
    var assignments = new WorkspaceAssignments(example.session, workspaceId());
    finish("Lakehouse", "access", Map.of());
    example.loseReplyTo("PUT", "/principals/" + analysts);
    interrupt("Lakehouse", "access", admins("analysts"));
    assertThat(assignments.of(analysts)).contains(WorkspacePermission.ADMIN);

    finish("Lakehouse", "access", Map.of());

    assertThat(assignments.of(analysts)).isEmpty();
    assertThat(assignments.of(principals.group(GROUP).orElseThrow()))
        .contains(WorkspacePermission.ADMIN);
  }

  @Test
  void aDefaultCatalogIsUnsetWhenTheEditIsUndone() {
    var none = Map.<String, Object>of("defaultCatalog", NullNode.getInstance());
    finish("Lakehouse", "access", Map.of());
    finish("Lakehouse", "access", none);
    example.loseReplyTo("PATCH", "/names/default");
    interrupt("Lakehouse", "access", Map.of("defaultCatalog", "sales"));

    finish("Lakehouse", "access", none);

    var api = example.workspace.settings().DefaultNamespace();
    assertThat(DatabricksSession.find(() -> api.get(new GetDefaultNamespaceSettingRequest())))
        .isEmpty();
  }

  @Test
  void aMemberIsRemovedWhenTheEditIsUndone() {
    var group = principals.group(GROUP).orElseThrow();
    var analyst = principals.user(ANALYST).orElseThrow();
    finish("Lakehouse", "admins", Map.of());
    example.loseReplyTo("PATCH", "/" + group);
    interrupt("Lakehouse", "admins", admins(GROUP, ANALYST));
    assertThat(principals.members(group)).contains(analyst);

    finish("Lakehouse", "admins", Map.of());

    assertThat(principals.members(group)).doesNotContain(analyst);
  }

  @Test
  void aMemberIsRemovedAlthoughTheSpecHasNamedAnotherGroupInBetween() {
    finish("Lakehouse", "admins", admins(GROUP, ANALYST));
    finish("Lakehouse", "admins", admins("stewards"));

    finish("Lakehouse", "admins", admins(GROUP));

    assertThat(principals.members(principals.group(GROUP).orElseThrow()))
        .doesNotContain(principals.user(ANALYST).orElseThrow());
  }

  @Test
  void aMemberThatAnEarlierReleaseRecordedIsRemoved() {
    var analyst = principals.user(ANALYST).orElseThrow();
    finish("Lakehouse", "admins", admins(GROUP, ANALYST));
    example
        .context("Lakehouse", "admins")
        .store(
            "members",
            "{\"group\":\"%s\",\"members\":{\"%s\":\"%s\"}}".formatted(GROUP, analyst, ANALYST));

    finish("Lakehouse", "admins", admins(GROUP));

    assertThat(principals.members(principals.group(GROUP).orElseThrow())).doesNotContain(analyst);
  }

  @Test
  void aPropertyIsRemovedWhenTheEditIsUndone() {
    finish("Catalog", "catalog", Map.of());
    example.loseReplyTo("PATCH", "/catalogs/sales");
    interrupt("Catalog", "catalog", Map.of("properties", Map.of("extra", "x")));
    assertThat(example.workspace.catalogs().get("sales").getProperties()).containsKey("extra");

    finish("Catalog", "catalog", Map.of());

    assertThat(example.workspace.catalogs().get("sales").getProperties())
        .containsKey("purpose")
        .doesNotContainKey("extra");
  }

  @Test
  void theDeletionOfASchemaIsOfferedWhenTheEditIsUndone() {
    finish("Catalog", "catalog", Map.of());
    example.loseReplyTo("POST", "/schemas");
    interrupt("Catalog", "catalog", withSpareSchema());

    assertThat(example.advance("Catalog", "catalog", Map.of()))
        .isInstanceOfSatisfying(
            Progress.Stalled.class,
            it -> assertThat(it.cause()).contains("delete schema sales.spare"));
  }

  @Test
  void aSchemaThatWasNeverMadeHasNotVanished() {
    finish("Catalog", "catalog", Map.of());
    example.answer("POST", "/schemas", 503, "{}");
    interrupt("Catalog", "catalog", withSpareSchema());

    finish("Catalog", "catalog", withSpareSchema());
  }

  @Test
  void aRecreatedWorkspaceThatFailsToStartIsReplaced() {
    finish("Lakehouse", "workspace", Map.of());
    example.session.account().workspaces().delete(workspaceId());
    var vanished = (Progress.Stalled) example.advance("Lakehouse", "workspace", Map.of());
    example.ask(vanished.held().id());
    example.loseReplyTo("POST", "/workspaces");
    interrupt("Lakehouse", "workspace", Map.of());
    var failed = workspaceId();
    example.setWorkspaceStatus(WorkspaceStatus.FAILED);

    finish("Lakehouse", "workspace", Map.of());

    assertThat(workspaceId()).isNotEqualTo(failed);
  }

  @Test
  void aWorkspaceThatRanIsNeverReplacedEvenIfItsRecordHasNoId() {
    finish("Lakehouse", "workspace", Map.of());
    var id = workspaceId();
    example.setWorkspaceStatus(WorkspaceStatus.FAILED);
    example.ask("");

    example.advance("Lakehouse", "workspace", Map.of());
    example.context("Lakehouse", "workspace").store("ran", "true");
    example.advance("Lakehouse", "workspace", Map.of());

    assertThat(workspaceId()).isEqualTo(id);
  }

  private void finish(String kind, String stage, Map<String, Object> edits) {
    assertThat(example.advance(kind, stage, edits)).isInstanceOf(Progress.Done.class);
  }

  private void interrupt(String kind, String stage, Map<String, Object> edits) {
    assertThat(example.advance(kind, stage, edits)).isInstanceOf(Progress.Waiting.class);
  }

  private long workspaceId() {
    return Iterables.getOnlyElement(example.session.account().workspaces().list()).getWorkspaceId();
  }

  private static Map<String, Object> admins(String group, String... users) {
    return Map.of("admins", Map.of("group", group, "users", List.of(users)));
  }

  private static Map<String, Object> withSpareSchema() {
    return Map.of(
        "schemas",
        Stream.of("bronze", "silver", "gold", "spare").map(it -> Map.of("name", it)).toList());
  }
}
