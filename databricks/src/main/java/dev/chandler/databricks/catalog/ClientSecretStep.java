package dev.chandler.databricks.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.DatabricksStep;
import dev.chandler.databricks.PlanBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives the Catalog's service principal one OAuth secret for each password that the reconciler
 * chooses, and proves it by reading the catalog with it.
 *
 * <p>The secrets that existed before the current one may still be in pods, so they stay until the
 * rotation retires them. Any other secret was added by hand or lost with a reply, and is deleted.
 *
 * @param password null if the Catalog has no login, in which case every secret is deleted
 */
record ClientSecretStep(
    CatalogParts parts, PrincipalStep.Found principal, @Nullable Password password)
    implements DatabricksStep {
  static final String SECRET = "clientSecret";
  static final String ENDPOINT = "endpoint";

  /** The Ledger key for the {@link Issued} secret. */
  private static final String ISSUED = "issued";

  /**
   * The Ledger key for the ids of the secrets that existed before a create that may not have been
   * answered.
   */
  private static final String BEFORE = "before";

  /** The Ledger key for the id of the secret that was last seen to work. */
  private static final String ACCEPTED = "accepted";

  /** The current secret, and the password and principal that it was created for. */
  private record Issued(
      String passwordDigest, String principalId, String id, String value, List<String> older) {
    @Override
    public String toString() {
      return id;
    }
  }

  @Override
  public DatabricksLogin login() {
    return parts.login();
  }

  @Override
  public Databricks databricks() {
    return parts.databricks();
  }

  @Override
  public boolean provesBinding() {
    return password != null;
  }

  @Override
  public void compare(DatabricksSession session, StepContext context, PlanBuilder changes) {
    revokeOtherPrincipals(session, context, changes);
    if (password == null) {
      changes.then(() -> context.store(ISSUED, null));
    } else if (principal.principalId() == null) {
      // Only a plan gets here, for a principal that does not exist yet.
      changes.create("OAuth secret", () -> {});
    } else {
      requireActive(session, principal.principalId());
      var secrets = new ClientSecrets(session, principal.principalId());
      current(context)
          .ifPresentOrElse(
              it -> keep(it, secrets, changes), () -> issue(secrets, context, changes));
    }
  }

  /** The last stage checks this, so that it delays no repair and no revocation. */
  private static void requireActive(DatabricksSession session, String principalId) {
    DatabricksSession.find(() -> session.account().servicePrincipalsV2().get(principalId))
        .filter(it -> Boolean.FALSE.equals(it.getActive()))
        .ifPresent(
            it -> {
              throw Failure.permanent(
                  Reason.LoginRefused,
                  "Someone has deactivated service principal " + it.getDisplayName(),
                  "Activate it in the account console and run chandler reconcile, or set spec.login to None.");
            });
  }

  /** Deletes the secrets of the principals of the levels that the Catalog no longer has. */
  private void revokeOtherPrincipals(
      DatabricksSession session, StepContext context, PlanBuilder changes) {
    PrincipalStep.storedIds(context.ledger().entry())
        .filter(it -> !it.equals(principal.principalId()))
        .map(it -> new ClientSecrets(session, it))
        .forEach(secrets -> deleteExcept(List.of(), secrets, secrets.ids(), changes));
  }

  /**
   * If the current secret has gone, the others stay: this Ledger may be from a backup, and pods may
   * have a later secret.
   */
  private void keep(Issued issued, ClientSecrets secrets, PlanBuilder changes) {
    var present = secrets.ids();
    if (present.contains(issued.id())) {
      var older = requireNonNull(password).alone() ? List.<String>of() : issued.older();
      deleteExcept(
          Lists.asList(issued.id(), older.toArray(String[]::new)), secrets, present, changes);
    }
  }

  private void issue(ClientSecrets secrets, StepContext context, PlanBuilder changes) {
    var present = secrets.ids();
    var known =
        context.stored(BEFORE).map(it -> List.of(Json.read(it, String[].class))).orElse(present);
    var older =
        present.reversed().stream().filter(known::contains).limit(ClientSecrets.MOST - 1).toList();
    deleteExcept(older, secrets, present, changes);
    changes.create(
        "OAuth secret",
        () -> {
          context.store(BEFORE, Json.write(older));
          var made = secrets.create();
          context.store(
              ISSUED,
              Json.write(
                  new Issued(
                      requireNonNull(password).digest(),
                      secrets.principalId(),
                      made.getId(),
                      made.getSecret(),
                      older)));
        });
  }

  private static void deleteExcept(
      List<String> kept, ClientSecrets secrets, List<String> present, PlanBuilder changes) {
    present.stream()
        .filter(it -> !kept.contains(it))
        .forEach(
            id -> changes.revoking().delete("OAuth secret " + id, false, () -> secrets.delete(id)));
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var issued = current(context).orElse(null);
    if (issued == null) {
      return new Progress.Done(Outputs.NONE);
    }
    context.store(BEFORE, null);
    return using(
        context,
        session -> {
          var present = new ClientSecrets(session, issued.principalId()).ids();
          if (!present.contains(issued.id()) && !mayBeLate(issued, context)) {
            return new Progress.Stalled(
                Reason.LoginRefused,
                "The OAuth secret in this object's Secret has been deleted in Databricks",
                "To get a new one, run chandler rotate.");
          }
          session.readCatalogAs(
              requireNonNull(principal.clientId()), issued.value(), parts.host(), parts.name());
          context.store(ACCEPTED, issued.id());
          return new Progress.Done(
              new Outputs(
                      Map.of(
                          SECRET,
                          issued.value(),
                          Outputs.OVERLAP,
                          issued.older().stream().anyMatch(present::contains)))
                  .plus(
                      session
                          .endpoint()
                          .map(it -> new Outputs(Map.of(ENDPOINT, it)))
                          .orElse(Outputs.NONE)));
        });
  }

  /** Whether a secret is so new that a list may not show it yet. */
  private boolean mayBeLate(Issued issued, StepContext context) {
    return !context.stored(ACCEPTED).equals(Optional.of(issued.id()))
        && context.backoff().isRecent(Instant.ofEpochSecond(requireNonNull(password).since()));
  }

  private Optional<Issued> current(StepContext context) {
    return context
        .stored(ISSUED)
        .map(it -> Json.read(it, Issued.class))
        .filter(
            it ->
                password != null
                    && it.passwordDigest().equals(password.digest())
                    && it.principalId().equals(principal.principalId()));
  }
}
