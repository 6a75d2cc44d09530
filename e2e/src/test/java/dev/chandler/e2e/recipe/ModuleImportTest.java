package dev.chandler.e2e.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A module's instance that stock OpenTofu has made moves whole, as a Resource. */
class ModuleImportTest {
  @TempDir Path folder;

  private static String planOf(Team team, ObjectNode manifest, Consumer<ObjectNode> edit) {
    var edited = manifest.deepCopy();
    edit.accept(edited.withObjectProperty("spec"));
    var planned = team.chandler(edited.toString(), "plan", "-f", "-");
    return planned.out() + planned.err();
  }

  @Test
  void itsStateBecomesAResourcesAndOnlyTagsAreWritten(Team team) throws Exception {
    var old = OldModule.applied(team, folder);
    var name = old.name();
    var password = old.password();
    int before = team.rig().writes(name).size();
    var manifest = old.imported("terraform.tfstate");

    assertThat(manifest.at("/spec/inputs"))
        .hasToString("{\"length\":20,\"parts\":[\"x\",\"y.z\"]}");
    assertThat(OldConfiguration.changesIn(planOf(team, manifest, _ -> {}))).isEmpty();
    assertThat(planOf(team, manifest, it -> it.withObjectProperty("inputs").put("length", 21)))
        .contains("would have to replace", "(forced by ");

    team.apply(manifest.toString());
    assertThat(team.await("Resource", name, Reason.AwaitingApproval))
        .contains("adopt module.this.random_password.this");
    assertThat(team.rig().writes(name)).hasSize(before);
    team.approve("Resource", name);
    assertThat(team.rig().writes(name).stream().skip(before))
        .isNotEmpty()
        .containsOnly("TagResource");
    assertThat(team.secret(name + "-resource")).containsEntry("password", password);
    assertThat(team.exposed("Resource", name)).doesNotContain(password);

    team.secretResource(manifest.at("/spec/stateSecret/name").asText()).delete();
    team.assertNoDrift("Resource", name);

    var export = folder.resolve("export");
    team.chandler("", "export", "resource/" + name, "--out", export.toString()).ok();
    assertThat(old.configuration().imported(export.resolve("terraform.tfstate")).get(name))
        .isEqualTo(manifest);
  }

  @Test
  @Thorough
  void aStateGivesOnlyWhatIsGrantedUnownedAndUnchanged(Team team) throws Exception {
    var old = OldModule.applied(team, folder);
    var name = old.name();
    Files.writeString(folder.resolve("shown.json"), old.configuration().tofu("show", "-json"));
    var manifest = old.imported("shown.json");

    assertThat(OldConfiguration.changesIn(planOf(team, manifest, _ -> {}))).isEmpty();
    assertThat(
            planOf(
                team, manifest, it -> it.withObjectProperty("inputs").putArray("parts").add("x")))
        .contains("would have to delete module.this.module.group[\"y.z\"]");
    assertThat(
            planOf(
                team,
                manifest,
                it -> it.withObjectProperty("inputs").withArrayProperty("parts").add("w")))
        .contains("would have to create module.this.module.group[\"w\"]");
    assertThat(
            planOf(
                team,
                manifest,
                it -> it.withObjectProperty("inputs").put("action", "secretsmanager:RotateSecret")))
        .as("a policy that OpenTofu would know only after the apply")
        .contains("RotateSecret");

    team.declareAccount(
        "adoptable: [{kind: Resource, name: '%s', namespaces: {}}]".formatted(name));
    team.awaitReady("Account", team.namespace());
    int calls = team.rig().calls(name).size();
    assertThat(planOf(team, manifest, it -> it.put("account", team.namespace())))
        .contains("does not let this namespace adopt " + name + "-");
    assertThat(team.rig().calls(name)).as("not even a read").hasSize(calls);

    var writes = team.rig().writes(name);
    var watching = manifest.deepCopy();
    watching.withObjectProperty("spec").put("drift", "Report");
    team.apply(watching.toString());
    team.await("Resource", name, Reason.AwaitingApproval);
    team.approve("Resource", name);
    assertThat(team.secret(name + "-resource")).containsEntry("password", old.password());
    assertThat(team.rig().writes(name)).isEqualTo(writes);

    team.apply(manifest.toString());
    team.await("Resource", name, Reason.AwaitingApproval);
    team.approve("Resource", name);
    assertThat(team.secret(name + "-resource")).containsEntry("password", old.password());
    team.delete("Resource", name);
    assertThat(Cookbook.days(team)).as("are retained").hasSize(2);

    assertThat(planOf(team, manifest, it -> it.put("name", name + "2"))).contains("was retained");
    manifest.withObjectProperty("metadata").put("name", "other");
    assertThat(planOf(team, manifest, _ -> {})).contains("belongs to another object");
  }
}
