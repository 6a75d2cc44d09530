package dev.chandler.operator.roles;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.chandler.aws.identity.CredentialFiles;
import dev.chandler.aws.identity.RoleSession;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Serves AWSIAMRoles. */
public final class AwsIamRoles implements Controller.Logic<AwsIamRole> {
  private final RoleRequestHandler requestHandler;
  private final Map<ObjectKey, Owner> owners = new ConcurrentHashMap<>();

  public AwsIamRoles(RoleRequestHandler requestHandler) {
    this.requestHandler = requestHandler;
  }

  @Override
  public InformerConfiguration<AwsIamRole>.Builder watched() {
    return InformerConfiguration.builder(AwsIamRole.class)
        .withGenericFilter(it -> requestHandler.settings().serves(it.getMetadata().getNamespace()))
        .withOnUpdateFilter(
            (now, before) ->
                !Controller.intent(now).equals(Controller.intent(before))
                    || !now.getMetadata().getLabels().equals(before.getMetadata().getLabels()));
  }

  @Override
  public Optional<Duration> reconcile(AwsIamRole role, ClusterReader reader) {
    var key = ObjectKey.of(role);
    if (role.isMarkedForDeletion()) {
      forget(key);
      return Optional.empty();
    }
    var owner =
        requireNonNull(
            owners.compute(
                key,
                (_, last) ->
                    last != null
                            && last.role.getMetadata().getUid().equals(role.getMetadata().getUid())
                        ? last
                        : new Owner(role)));
    owner.role = role;
    var existing = reader.secret(key.namespace(), key.name());
    if (existing.isPresent() && !owner.claims(existing.get())) {
      requestHandler.services().renewals().forget(key);
      owner.failed(
          "CreateSecretFailed",
          "Secret "
              + key.name()
              + " exists, and was not made for an AWSIAMRole. It has not been touched");
    } else if (existing.isPresent() || isStillThere(role)) {
      requestHandler.serve(key, role.request(), owner, reader);
    }
    return Optional.empty();
  }

  /**
   * Asks the API server whether the AWSIAMRole still exists. After a deletion, its Secret can be
   * garbage-collected before the informer's cache shows the deletion.
   */
  private boolean isStillThere(AwsIamRole role) {
    return role.getStatus() == null
        || requestHandler.services().client().resource(role).get() != null;
  }

  /**
   * Stops renewing. Kubernetes garbage-collects the Secret along with the AWSIAMRole that owns it.
   */
  @Override
  public void forget(ObjectKey key) {
    requestHandler.services().renewals().forget(key);
    Optional.ofNullable(owners.remove(key))
        .map(it -> it.lastWritten)
        .ifPresent(it -> RoleSecret.log("delete", it));
  }

  @Override
  public void release(ObjectKey key) {
    requestHandler.services().renewals().forget(key);
    owners.remove(key);
  }

  private final class Owner implements RoleSecret.Audience {
    private volatile AwsIamRole role;
    private volatile @Nullable Secret lastWritten;
    private AwsIamRole.@Nullable Status status;
    private String lastFailure = "";

    Owner(AwsIamRole role) {
      this.role = role;
      this.status = role.getStatus();
    }

    @Override
    public Secret frame(String roleArn) {
      var metadata = role.getMetadata();
      return Secrets.of(
              metadata.getNamespace(),
              metadata.getName(),
              CredentialFiles.steady(roleArn, metadata.getGeneration()))
          .edit()
          .editMetadata()
          .withLabels(metadata.getLabels())
          .addToLabels(DropIns.HERITAGE)
          .addToLabels("type", "awsiamrole")
          .withOwnerReferences(Secrets.ownedBy(role).edit().withController(null).build())
          .endMetadata()
          .build();
    }

    @Override
    public boolean claims(Secret existing) {
      return RoleSecret.isServed(existing) || RoleSecret.hasLabels(existing, DropIns.HERITAGE);
    }

    @Override
    public synchronized void holds(
        Secret secret, RoleSession session, Instant expires, String reason) {
      lastWritten =
          secret
              .edit()
              .withData(Map.copyOf(Maps.filterKeys(secret.getData(), "expire"::equals)))
              .editMetadata()
              .withManagedFields()
              .endMetadata()
              .build();
      report(session.roleArn(), expires.toString());
      if (!reason.isEmpty()) {
        lastFailure = "";
        requestHandler
            .services()
            .events()
            .quietly(role, reason, "Credentials for " + session.roleArn() + ", until " + expires);
      }
    }

    @Override
    public synchronized void emptied() {
      report(null, null);
    }

    @Override
    public synchronized void failed(String reason, String message) {
      if (!lastFailure.equals(message)) {
        lastFailure = message;
        requestHandler.services().events().warning(role, reason, message);
      }
    }

    private void report(@Nullable String roleArn, @Nullable String expiration) {
      var next = new AwsIamRole.Status(role.getMetadata().getGeneration(), roleArn, expiration);
      if (!next.equals(status)) {
        requestHandler
            .services()
            .client()
            .resource(role)
            .subresource("status")
            .patch(
                PatchContext.of(PatchType.JSON),
                Json.write(List.of(Map.of("op", "add", "path", "/status", "value", next))));
        status = next;
      }
    }
  }
}
