package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.Delivery;
import dev.chandler.api.Wildcards;
import dev.chandler.aws.Grants;
import dev.chandler.aws.Oidc;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The service accounts that can use a role today.
 *
 * @param subjects the patterns of service accounts that it trusts, each as namespace:name
 * @param associations its Pod Identity associations
 */
record RoleUsers(String namespace, List<String> subjects, List<Instance> associations) {

  private static final String SERVICE_ACCOUNT = "system:serviceaccount:";

  static RoleUsers of(Instance role, PolicyDocument trust, Drafts drafts) {
    return new RoleUsers(
        drafts.target().namespace(),
        trust.statements().stream().flatMap(RoleUsers::subjectsOf).distinct().toList(),
        drafts.estate().where("aws_eks_pod_identity_association", "role_arn", role.arn()));
  }

  private static Stream<String> subjectsOf(JsonNode statement) {
    return Stream.of("StringEquals", "StringLike")
        .filter(_ -> !PolicyDocument.denies(statement))
        .flatMap(it -> statement.path("Condition").path(it).propertyStream())
        .filter(it -> it.getKey().endsWith(":sub"))
        .flatMap(it -> Grants.texts(it.getValue()))
        .filter(it -> it.startsWith(SERVICE_ACCOUNT))
        .map(it -> it.substring(SERVICE_ACCOUNT.length()));
  }

  /** Whether a statement of the trust policy is one that the spec's service accounts stand for. */
  boolean accountFor(FoundStatement statement, Optional<AccountSpec> account) {
    var named = subjectsOf(statement.json()).toList();
    if (named.isEmpty()) {
      return !ownAssociations().isEmpty()
          && statement.principals().equals(List.of("pods.eks.amazonaws.com"));
    }
    Predicate<String> isOfAListedCluster =
        provider ->
            account.stream()
                .allMatch(
                    it ->
                        Oidc.issuers(it.clusters()).stream()
                            .anyMatch(issuer -> provider.endsWith("/" + Oidc.hostOf(issuer))));
    return named.stream().allMatch(this::isOwnAndExact)
        && statement.principals().stream().allMatch(isOfAListedCluster)
        && statement.conditions().stream().allMatch(it -> it.key().matches(".*:(sub|aud)"));
  }

  private boolean isOwnAndExact(String subject) {
    return subject.startsWith(namespace + ":") && !subject.matches(".*[*?].*");
  }

  /** Whether some service account of the namespace can exchange its token for the role. */
  boolean haveWebIdentity() {
    return subjects.stream()
        .anyMatch(it -> Wildcards.covers(it.replaceFirst(":.*", ""), namespace));
  }

  List<Instance> ownAssociations() {
    return associations.stream().filter(it -> it.text("namespace").equals(namespace)).toList();
  }

  List<String> serviceAccounts() {
    return Stream.concat(
            subjects.stream().filter(this::isOwnAndExact).map(it -> it.replaceFirst(".*:", "")),
            ownAssociations().stream().map(it -> it.text("service_account")))
        .distinct()
        .toList();
  }

  /** The namespaces that use the role, if this one is not among them. */
  List<String> onlyElsewhere() {
    return haveWebIdentity() || !ownAssociations().isEmpty()
        ? List.of()
        : Stream.concat(
                subjects.stream().map(it -> it.replaceFirst(":.*", "")),
                associations.stream().map(it -> it.text("namespace")))
            .distinct()
            .toList();
  }

  /** Sets the service accounts, and the delivery that they have today. */
  void setIn(Draft identity) {
    var names = serviceAccounts();
    if (names.size() == 1) {
      identity.set("serviceAccount", names.getFirst());
    } else {
      identity.set("serviceAccounts", names);
    }
    identity.set(
        "delivery",
        haveWebIdentity()
            ? Delivery.WebIdentity
            : names.isEmpty() ? Delivery.Secret : Delivery.PodIdentity);
    if (names.isEmpty() && Drafts.ownerOf(identity.main()).isEmpty()) {
      identity.remark(
          Remark.Kind.TASK,
          "names no service account of this namespace, and pods of the service account "
              + identity.name()
              + " will be able to use it. Set spec.serviceAccount, or leave the role out if no pod needs it");
    }
  }
}
