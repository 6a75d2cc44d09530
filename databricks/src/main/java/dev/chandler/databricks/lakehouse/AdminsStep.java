package dev.chandler.databricks.lakehouse;

import com.databricks.sdk.service.iam.ComplexValue;
import com.databricks.sdk.service.iam.CreateAccountGroupRequest;
import com.databricks.sdk.service.iam.Patch;
import com.databricks.sdk.service.iam.PatchAccountGroupRequest;
import com.databricks.sdk.service.iam.PatchOp;
import com.databricks.sdk.service.iam.PatchSchema;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Maps;
import dev.chandler.api.LakehouseSpec;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Principals;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Maintains the admin group and its members. This is the first step that writes, because
 * memberships take a long time to be enforced. Being first, it also refuses or adopts a workspace
 * that someone else created.
 */
record AdminsStep(@JsonProperty("estate") LakehouseParts parts) implements DatabricksStep {
  /** The Ledger key for the id of the workspace whose adoption was approved. */
  static final String ADOPTED = "adopted";

  /** The Ledger key for the name of a group that Chandler created, and therefore may delete. */
  private static final String MADE = "made";

  @Override
  public DatabricksLogin login() {
    return parts.login();
  }

  @Override
  public Databricks databricks() {
    return parts.databricks();
  }

  @Override
  public void compare(DatabricksSession session, StepContext context, PlanBuilder changes) {
    claimWorkspace(session, context, changes);
    var principals = new Principals(session);
    var name = parts.group();
    var wanted = wanted(principals, session);
    var group = principals.group(name);
    var roll = new AdminRoll(context, name);
    changes.then(() -> roll.add(wanted));
    if (group.isEmpty()) {
      changes
          .granting()
          .create(
              "group " + name + " with " + String.join(", ", new TreeSet<>(wanted.values())),
              () -> {
                context.store(MADE, name);
                var members =
                    wanted.keySet().stream().map(it -> new ComplexValue().setValue(it)).toList();
                var _ =
                    session
                        .account()
                        .groupsV2()
                        .create(
                            new CreateAccountGroupRequest()
                                .setDisplayName(name)
                                .setMembers(members));
                roll.set(wanted);
              });
      return;
    }
    var present = principals.members(group.get());
    Maps.filterKeys(wanted, it -> !present.contains(it))
        .forEach(
            (id, member) ->
                changes
                    .granting()
                    .create(
                        "member " + member + " of group " + name,
                        () ->
                            patch(
                                session,
                                group.get(),
                                new Patch()
                                    .setOp(PatchOp.ADD)
                                    .setPath("members")
                                    .setValue(List.of(Map.of("value", id))))));
    // Chandler stays in the group, because the group may own the metastore until the last stage.
    Maps.filterKeys(roll.members(), it -> present.contains(it) && !wanted.containsKey(it))
        .entrySet()
        .stream()
        .filter(it -> !it.getValue().equals(session.clientId()))
        .forEach(
            it ->
                changes
                    .revoking()
                    .delete(
                        "member " + it.getValue() + " of group " + name,
                        false,
                        () ->
                            patch(
                                session,
                                group.get(),
                                new Patch()
                                    .setOp(PatchOp.REMOVE)
                                    .setPath("members[value eq \"" + it.getKey() + "\"]"))));
    changes.then(() -> roll.set(wanted));
  }

  /**
   * Returns the wanted members, as names by id. If the group is to own the metastore, Chandler is a
   * member too, or the transfer would lock it out.
   */
  private Map<String, String> wanted(Principals principals, DatabricksSession session) {
    var admins = parts.spec().admins();
    var wanted = new TreeMap<String, String>();
    admins
        .users()
        .forEach(
            it ->
                wanted.put(
                    principals
                        .user(it)
                        .orElseThrow(() -> Principals.missing("spec.admins.users", "user", it)),
                    it));
    admins
        .groups()
        .forEach(
            it ->
                wanted.put(
                    principals
                        .group(it)
                        .orElseThrow(() -> Principals.missing("spec.admins.groups", "group", it)),
                    it));
    if (parts.spec().owner() == LakehouseSpec.Owner.Group) {
      wanted.put(LakehouseParts.self(session), session.clientId());
    }
    return wanted;
  }

  private void claimWorkspace(DatabricksSession session, StepContext context, PlanBuilder changes) {
    var name = parts.place().name();
    var found = parts.workspace(session);
    if (parts.ownWorkspace(session, context).isPresent()
        || (found.isEmpty() && !parts.place().adopted())) {
      return;
    }
    if (found.isEmpty() || !found.get().getAwsRegion().equals(parts.place().region())) {
      throw Failure.permanent(
          context.isNew() ? Reason.CannotAdopt : Reason.Vanished,
          "There is no workspace " + name + " in " + parts.place().region() + " to adopt",
          "Check spec.name and spec.region.");
    }
    if (context.adoption() != Adoption.ALLOWED) {
      throw Failure.permanent(
          Reason.NameTaken,
          "Workspace " + name + " exists, and is not this object's",
          "Chandler has not touched it. Declare this object again with another spec.name, or set spec.adopt.");
    }
    changes.add(
        new Action(Action.Verb.ADOPT, "workspace " + name, false, List.of()),
        () -> context.store(ADOPTED, found.get().getWorkspaceId().toString()));
  }

  private static void patch(DatabricksSession session, String group, Patch operation) {
    session
        .account()
        .groupsV2()
        .patch(
            new PatchAccountGroupRequest()
                .setId(group)
                .setSchemas(List.of(PatchSchema.URN_IETF_PARAMS_SCIM_API_MESSAGES_2_0_PATCH_OP))
                .setOperations(List.of(operation)));
  }

  @Override
  public Outputs confirm(DatabricksSession session, StepContext context) {
    if (new Principals(session).group(parts.group()).isEmpty()) {
      throw Failure.notYetVisible("Databricks does not show group " + parts.group() + " yet")
          .polledOften();
    }
    return new Outputs(Map.of(LakehouseParts.ACCOUNT_ID, session.accountId()));
  }

  /**
   * Deletes the group only if Chandler created it with a derived name. A group that the spec named
   * may be used for other things by now.
   */
  @Override
  public void compareRemoval(DatabricksSession session, StepContext context, PlanBuilder changes) {
    context
        .stored(MADE)
        .filter(it -> it.startsWith(parts.derived()))
        .ifPresent(
            name ->
                new Principals(session)
                    .group(name)
                    .ifPresent(
                        id ->
                            changes
                                .revoking()
                                .delete(
                                    "group " + name,
                                    false,
                                    () -> session.account().groupsV2().delete(id))));
  }
}
