package dev.chandler.operator.wiring;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.chandler.api.Api;
import dev.chandler.aws.Kiam;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The role that a pod requests with the annotations of kiam and kube2iam. A field is empty if the
 * pod lacks its annotation.
 */
public record KiamRole(String reference, String sessionName, String externalId) {
  /**
   * The pod annotation that records the role as it was at admission. Later edits to kiam's
   * annotations do not change it.
   */
  public static final String WIRED = Api.GROUP + "/kiam-role";

  public static final String SECRET_PREFIX = "kiam-";

  public static Optional<KiamRole> of(Map<String, String> annotations) {
    return Optional.of(
            new KiamRole(
                annotations.getOrDefault(Kiam.ROLE, "").strip(),
                annotations.getOrDefault(Kiam.SESSION_NAME, "").replace('\n', '-'),
                annotations.getOrDefault(Kiam.EXTERNAL_ID, "")))
        .filter(it -> !it.reference().isEmpty());
  }

  public static Optional<KiamRole> wired(Map<String, String> annotations) {
    return Optional.of(Splitter.on('\n').limit(3).splitToList(annotations.getOrDefault(WIRED, "")))
        .filter(it -> it.size() == 3)
        .map(it -> new KiamRole(it.get(0), it.get(1), it.get(2)));
  }

  String asWired() {
    return String.join("\n", reference, sessionName, externalId);
  }

  /**
   * Returns the name of the role's Secret, which all pods in a namespace with the same request
   * share. Existing pods refer to this name, so never change how it is derived.
   */
  public String secret() {
    var readable =
        Ascii.toLowerCase(reference.substring(reference.lastIndexOf('/') + 1))
            .replaceAll("[^a-z0-9]+", "-");
    return SECRET_PREFIX
        + Ascii.truncate(readable, 64, "")
        + "-"
        + Json.digest(List.of(reference, sessionName, externalId)).substring(0, 16);
  }

  public String variablesSecret() {
    return secret() + "-env";
  }

  /**
   * Returns the session name exactly as kiam would send it, because a trust policy may check it.
   * Returns empty if the pod sets no session name.
   */
  public Optional<String> session() {
    var name = "kiam-" + sessionName.replaceAll("[^\\w+=,.@-]", "-");
    return Optional.of(name.length() > 64 ? name.substring(0, 63) : name)
        .filter(_ -> !sessionName.isEmpty());
  }
}
