package dev.chandler.operator.secrets;

import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes teams' Secrets, and skips the write if a Secret is already up to date. Labels and
 * annotations that others have added are kept.
 */
public record SecretWriter(KubernetesClient client, InstantSource clock) {
  /**
   * Creates or updates a Secret to match the wanted one.
   *
   * @param adopt whether to add the keys to a Secret that someone else created and continues to own
   * @throws Failure if the name is taken by a Secret that was not created for this object
   */
  public void converge(ObjectKey object, Secret wanted, boolean adopt) {
    converge(object, client.resource(wanted).get(), wanted, adopt);
  }

  /** Creates or updates a Secret that the caller has just read. */
  void converge(ObjectKey object, @Nullable Secret existing, Secret wanted, boolean adopt) {
    if (existing == null) {
      client
          .resource(AdoptedSecret.annotated(wanted, Secrets.MADE_FOR, Secrets.mark(object)))
          .create();
    } else if (Secrets.isMadeFor(existing, object)) {
      var next =
          Secrets.withoutRenewed(existing)
              .edit()
              .withData(wanted.getData())
              .editMetadata()
              .addToLabels(Secrets.MANAGED)
              .withOwnerReferences(wanted.getMetadata().getOwnerReferences())
              .endMetadata();
      update(existing, withAnnotationsOf(wanted, next.build()));
    } else if (adopt) {
      update(
          existing,
          withAnnotationsOf(wanted, new AdoptedSecret(object, existing).whole(wanted.getData())));
    } else {
      throw new AdoptedSecret(object, existing).notOurs();
    }
  }

  /**
   * Writes some keys into a shared Secret, which no object owns and which outlives them all.
   *
   * @throws Failure if another object has the whole Secret, or has given one of the keys a
   *     different value
   */
  void share(ObjectKey object, Secret wanted) {
    var existing = client.resource(wanted).get();
    if (existing == null) {
      var blank =
          new SecretBuilder()
              .withNewMetadata()
              .withNamespace(object.namespace())
              .withName(wanted.getMetadata().getName())
              .endMetadata()
              .build();
      client
          .resource(
              withAnnotationsOf(wanted, new AdoptedSecret(object, blank).part(wanted.getData())))
          .create();
    } else if (Secrets.isMadeFor(existing, object)
        || new AdoptedSecret(object, existing).hasWhole()) {
      converge(object, existing, wanted, true);
    } else {
      update(
          existing,
          withAnnotationsOf(wanted, new AdoptedSecret(object, existing).part(wanted.getData())));
    }
  }

  /**
   * Deletes a Secret that was created for an object, or releases a Secret that the object adopted.
   *
   * @return the adopted Secret as it is afterwards, if it was changed
   */
  Optional<Secret> withdraw(ObjectKey object, String name) {
    var existing = client.secrets().inNamespace(object.namespace()).withName(name).get();
    if (existing == null) {
      return Optional.empty();
    }
    if (Secrets.isMadeFor(existing, object)) {
      delete(existing);
      return Optional.empty();
    }
    var next = new AdoptedSecret(object, existing).ended();
    if (isImmutable(existing)) {
      next.setData(existing.getData());
    }
    return next.equals(existing) ? Optional.empty() : Optional.of(client.resource(next).update());
  }

  /** Gives one object's Secret, or its part of a shared one, to another object. */
  void handOver(ObjectKey from, HasMetadata to, String name) {
    var existing = client.secrets().inNamespace(from.namespace()).withName(name).get();
    if (existing == null) {
      return;
    }
    var next =
        Secrets.isMadeFor(existing, from)
            ? AdoptedSecret.annotated(existing, Secrets.MADE_FOR, Secrets.mark(ObjectKey.of(to)))
                .edit()
                .editMetadata()
                .withOwnerReferences(Secrets.ownedBy(to))
                .endMetadata()
                .build()
            : new AdoptedSecret(from, existing).passedTo(ObjectKey.of(to));
    if (!next.equals(existing)) {
      client.resource(next).update();
    }
  }

  /** Deletes a Secret that was created for an object, and leaves any other as it is. */
  public void deleteIfMadeFor(ObjectKey object, String name) {
    var existing = client.secrets().inNamespace(object.namespace()).withName(name).get();
    if (existing != null && Secrets.isMadeFor(existing, object)) {
      delete(existing);
    }
  }

  private void update(Secret existing, Secret next) {
    if (!next.equals(existing)) {
      overwrite(existing, LastChange.noted(existing, next, clock.instant()));
    }
  }

  /**
   * Updates a Secret. If the Secret is immutable and its values must change, deletes and recreates
   * it.
   *
   * @throws Failure if an adopted Secret would have to be recreated
   */
  public Secret overwrite(Secret existing, Secret next) {
    if (!isImmutable(existing) || existing.getData().equals(next.getData())) {
      return client.resource(next).update();
    }
    if (Secrets.ADOPTIONS.stream().anyMatch(next.getMetadata().getAnnotations()::containsKey)) {
      throw Failure.permanent(
          Reason.SecretConflict,
          "Secret "
              + existing.getMetadata().getName()
              + " is immutable, and Chandler did not make it",
          "It has not been touched. Make it again without immutable, or choose another spec.secret.name.");
    }
    delete(existing);
    var metadata = next.getMetadata();
    var fresh =
        next.edit()
            .withImmutable(null)
            .withNewMetadata()
            .withNamespace(metadata.getNamespace())
            .withName(metadata.getName())
            .withLabels(metadata.getLabels())
            .withAnnotations(metadata.getAnnotations())
            .withOwnerReferences(metadata.getOwnerReferences())
            .endMetadata();
    return client.resource(fresh.build()).create();
  }

  private void delete(Secret secret) {
    client.resource(secret).lockResourceVersion(secret.getMetadata().getResourceVersion()).delete();
  }

  private static boolean isImmutable(Secret secret) {
    return Boolean.TRUE.equals(secret.getImmutable());
  }

  private static Secret withAnnotationsOf(Secret wanted, Secret secret) {
    return secret
        .edit()
        .editMetadata()
        .removeFromAnnotations(Copies.RECORD)
        .addToAnnotations(wanted.getMetadata().getAnnotations())
        .endMetadata()
        .build();
  }
}
