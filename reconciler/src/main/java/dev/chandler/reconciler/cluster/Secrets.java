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

/**
 * Converts Secrets to and from maps of text, and defines the annotations that Chandler puts on
 * them.
 */
public final class Secrets {
  public static final Map<String, String> MANAGED =
      Map.of("app.kubernetes.io/managed-by", "chandler");

  /**
   * Names the object that Chandler created a Secret for, by kind and name. A UID would not survive
   * a restore.
   */
  public static final String MADE_FOR = Api.GROUP + "/made-for";

  public static final String ADOPTED_BY = Api.GROUP + "/adopted-by";

  /** On a Secret that several objects share: says which object owns each key. */
  public static final String ADOPTED_KEYS = Api.GROUP + "/adopted-keys";

  /**
   * Names the IAM role of a Secret that is kept for an older tool's request, such as an AWSIAMRole.
   */
  public static final String ROLE = Api.GROUP + "/role-arn";

  /** An adopted Secret has one of these annotations. */
  public static final List<String> ADOPTIONS = List.of(ADOPTED_BY, ADOPTED_KEYS);

  /** Every Secret that Chandler writes for a team has one of these annotations. */
  public static final List<String> MARKS = List.of(MADE_FOR, ADOPTED_BY, ADOPTED_KEYS, ROLE);

  /** Lists the keys that hold short-lived credentials. */
  public static final String RENEWED_KEYS = Api.GROUP + "/renewed-keys";

  private Secrets() {}

  public static List<String> renewedKeys(Secret secret) {
    return Splitter.on(',')
        .omitEmptyStrings()
        .splitToList(secret.getMetadata().getAnnotations().getOrDefault(RENEWED_KEYS, ""));
  }

  /** A copy of the Secret without its short-lived credentials. */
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

  /** Whether Chandler publishes any of the Secret's keys for one of its objects. */
  public static boolean isPublished(Secret secret) {
    return Stream.of(MADE_FOR, ADOPTED_BY, ADOPTED_KEYS)
        .anyMatch(secret.getMetadata().getAnnotations()::containsKey);
  }

  /** An object's name as the annotations spell it, such as {@code Bucket/uploads}. */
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

  /** An owner reference, which makes Kubernetes delete a Secret together with its owner. */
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
