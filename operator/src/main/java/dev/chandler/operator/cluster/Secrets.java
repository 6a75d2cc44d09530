package dev.chandler.operator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Secrets as maps of text. */
public final class Secrets {
  public static final Map<String, String> MANAGED =
      Map.of("app.kubernetes.io/managed-by", "chandler");

  private Secrets() {}

  /** A Secret that is labelled as Chandler's. */
  public static Secret of(String namespace, String name, Map<String, String> content) {
    return new SecretBuilder()
        .withMetadata(
            new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(name)
                .withLabels(MANAGED)
                .build())
        .withType("Opaque")
        .withData(
            Maps.transformValues(
                content, text -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8))))
        .build();
  }

  public static Map<String, String> content(Secret secret) {
    return new TreeMap<>(
        Maps.transformValues(
            secret.getData(), base64 -> new String(Base64.getDecoder().decode(base64), UTF_8)));
  }

  /** The content of a Secret that is made once and never changed. Of two who race, one wins. */
  public static Map<String, String> createOnce(
      KubernetesClient client,
      String namespace,
      String name,
      Supplier<Map<String, String>> content) {
    var stored = client.secrets().inNamespace(namespace).withName(name);
    var existing = stored.get();
    if (existing != null) {
      return content(existing);
    }
    var secret = of(namespace, name, content.get());
    secret.setImmutable(true);
    return content(client.resource(secret).createOr(_ -> stored.require()));
  }

  /**
   * Makes a Secret match, and writes nothing if it does. Labels and annotations that others have
   * added stay.
   *
   * @throws Failure if a Secret that Chandler did not make for this owner has the name
   */
  public static void converge(KubernetesClient client, HasMetadata owner, Secret wanted) {
    var reference =
        new OwnerReferenceBuilder()
            .withApiVersion(owner.getApiVersion())
            .withKind(owner.getKind())
            .withName(owner.getMetadata().getName())
            .withUid(owner.getMetadata().getUid())
            .withController(true)
            .build();
    wanted.getMetadata().setOwnerReferences(List.of(reference));
    var existing = client.resource(wanted).get();
    if (existing == null) {
      client.resource(wanted).create();
      return;
    }
    if (!isFor(reference, existing)) {
      throw Failure.permanent(
          Reason.SecretConflict,
          "Secret " + wanted.getMetadata().getName() + " exists, and Chandler did not make it",
          "It has not been touched. Remove it, or give this object another name.");
    }
    var updated =
        existing
            .edit()
            .withData(wanted.getData())
            .editMetadata()
            .addToLabels(MANAGED)
            .addToAnnotations(wanted.getMetadata().getAnnotations())
            .withOwnerReferences(reference)
            .endMetadata()
            .build();
    if (!updated.equals(existing)) {
      client.resource(updated).update();
    }
  }

  /** By kind and name: after a restore, or when an object is declared again, its UID is new. */
  private static boolean isFor(OwnerReference owner, Secret secret) {
    var owners = secret.getMetadata().getOwnerReferences();
    return owners.isEmpty()
        ? secret.getMetadata().getLabels().entrySet().containsAll(MANAGED.entrySet())
        : owners.stream()
            .anyMatch(
                each ->
                    each.getApiVersion().equals(owner.getApiVersion())
                        && each.getKind().equals(owner.getKind())
                        && each.getName().equals(owner.getName()));
  }
}
