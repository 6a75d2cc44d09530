package dev.chandler.reconciler.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.manifests.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Secrets as maps of text. */
public final class Secrets {
  public static final Map<String, String> MANAGED =
      Map.of("app.kubernetes.io/managed-by", "chandler");

  /** Says, by kind and name, what Chandler made a Secret for. A UID would not survive a restore. */
  public static final String MADE_FOR = Api.GROUP + "/made-for";

  public static final String ADOPTED_BY = Api.GROUP + "/adopted-by";

  /** On a Secret that objects share: whose each key is. */
  public static final String ADOPTED_KEYS = Api.GROUP + "/adopted-keys";

  /** Names the role in a Secret that is kept for one of the older tools' requests. */
  public static final String ROLE = Api.GROUP + "/role-arn";

  /** The annotations of which an adopted Secret has one. */
  public static final List<String> ADOPTIONS = List.of(ADOPTED_BY, ADOPTED_KEYS);

  /** The annotations of which every Secret that Chandler writes for a team has one. */
  public static final List<String> MARKS = List.of(MADE_FOR, ADOPTED_BY, ADOPTED_KEYS, ROLE);

  /** Lists the keys that hold short-lived credentials. */
  public static final String RENEWED_KEYS = Api.GROUP + "/renewed-keys";

  private Secrets() {}

  public static List<String> renewedKeys(Secret secret) {
    return Splitter.on(',')
        .omitEmptyStrings()
        .splitToList(secret.getMetadata().getAnnotations().getOrDefault(RENEWED_KEYS, ""));
  }

  /** A copy with no short-lived credentials. */
  public static Secret withoutRenewed(Secret secret) {
    return secret
        .edit()
        .removeFromData(Maps.toMap(renewedKeys(secret), _ -> ""))
        .editMetadata()
        .removeFromAnnotations(RENEWED_KEYS)
        .endMetadata()
        .build();
  }

  public static boolean isMadeFor(Secret secret, ObjectKey object) {
    return mark(object).equals(secret.getMetadata().getAnnotations().get(MADE_FOR));
  }

  /** Whether Chandler writes any of it. */
  public static boolean isPublished(Secret secret) {
    return Stream.of(MADE_FOR, ADOPTED_BY, ADOPTED_KEYS)
        .anyMatch(secret.getMetadata().getAnnotations()::containsKey);
  }

  /** How the annotations name an object. */
  public static String mark(ObjectKey object) {
    return object.kind() + "/" + object.name();
  }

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
}
