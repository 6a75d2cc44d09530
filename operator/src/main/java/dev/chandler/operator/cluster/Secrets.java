package dev.chandler.operator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.chandler.api.Api;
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
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Secrets as maps of text. */
public final class Secrets {
  public static final Map<String, String> MANAGED =
      Map.of("app.kubernetes.io/managed-by", "chandler");

  /** Says, by kind and name, what Chandler made a Secret for. A UID would not survive a restore. */
  private static final String MADE_FOR = Api.GROUP + "/made-for";

  private static final String ADOPTED_BY = Api.GROUP + "/adopted-by";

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

  /** Makes a Secret go when its owner does. */
  public static OwnerReference ownedBy(HasMetadata owner) {
    return new OwnerReferenceBuilder()
        .withApiVersion(owner.getApiVersion())
        .withKind(owner.getKind())
        .withName(owner.getMetadata().getName())
        .withUid(owner.getMetadata().getUid())
        .withController(true)
        .build();
  }

  /**
   * Makes a Secret match, and writes nothing if it does. Labels and annotations that others have
   * added stay.
   *
   * @param adopt whether to add the keys to a Secret that someone else made, which stays theirs
   * @throws Failure if the name is taken by a Secret that was not made for this object
   */
  public static void converge(
      KubernetesClient client, ObjectKey object, Secret wanted, boolean adopt) {
    var mark = object.kind() + "/" + object.name();
    var existing = client.resource(wanted).get();
    if (existing == null) {
      client
          .resource(
              wanted.edit().editMetadata().addToAnnotations(MADE_FOR, mark).endMetadata().build())
          .create();
      return;
    }
    var marks = existing.getMetadata().getAnnotations();
    var updated =
        existing
            .edit()
            .editMetadata()
            .addToAnnotations(wanted.getMetadata().getAnnotations())
            .endMetadata();
    if (mark.equals(marks.get(MADE_FOR))) {
      updated
          .withData(wanted.getData())
          .editMetadata()
          .addToLabels(MANAGED)
          .withOwnerReferences(wanted.getMetadata().getOwnerReferences())
          .endMetadata();
    } else if (adopt
        && !marks.containsKey(MADE_FOR)
        && marks.getOrDefault(ADOPTED_BY, mark).equals(mark)) {
      updated
          .addToData(wanted.getData())
          .editMetadata()
          .addToAnnotations(ADOPTED_BY, mark)
          .endMetadata();
    } else {
      throw Failure.permanent(
          Reason.SecretConflict,
          "Secret "
              + wanted.getMetadata().getName()
              + " exists, and Chandler did not make it for "
              + mark,
          "It has not been touched. " + remedy(marks));
    }
    if (!updated.build().equals(existing)) {
      client.resource(updated.build()).update();
    }
  }

  private static String remedy(Map<String, String> marks) {
    if (marks.containsKey(MADE_FOR)) {
      return "It belongs to " + marks.get(MADE_FOR) + ", so choose another name.";
    }
    return marks.containsKey(ADOPTED_BY)
        ? marks.get(ADOPTED_BY)
            + " has adopted it; if that has gone, remove the annotation "
            + ADOPTED_BY
            + "."
        : "Remove it, or set spec.secret.adopt to add to it.";
  }
}
