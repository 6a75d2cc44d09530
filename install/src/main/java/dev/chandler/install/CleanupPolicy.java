package dev.chandler.install;

import static java.util.stream.Collectors.joining;

import dev.chandler.api.Api;
import dev.chandler.api.CleanupRequest;
import dev.chandler.core.Change;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.NamedRuleWithOperationsBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.Validation;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidationBuilder;
import java.util.List;

/**
 * The admission policy for CleanupRequests. RBAC sees only the request, so this checks the caller's
 * rights on the object that the request names.
 */
final class CleanupPolicy {
  private CleanupPolicy() {}

  static List<HasMetadata> manifests() {
    var plurals =
        AllKinds.OFFLINE.stream()
            .filter(KindType::isCloud)
            .map(it -> "'" + it.name() + "': '" + it.plural() + "'")
            .collect(joining(", ", "{", "}"));
    var kind = "authorizer.group('" + Api.GROUP + "').resource(variables.plural)";
    var named =
        kind
            + ".namespace(object.spec.?inNamespace.orValue(request.namespace)).name(object.spec.name)";
    var requests =
        new NamedRuleWithOperationsBuilder()
            .withApiGroups(Api.GROUP)
            .withApiVersions(Api.VERSION)
            .withOperations("CREATE", "UPDATE")
            .withResources(CleanupRequest.PLURAL);
    var policy =
        new ValidatingAdmissionPolicySpecBuilder()
            .withFailurePolicy("Fail")
            .withMatchConstraints(
                new MatchResourcesBuilder().withResourceRules(requests.build()).build())
            .addNewVariable(plurals + "[?object.spec.kind].orValue('')", "plural")
            .addNewVariable("object.spec.?approve.orValue('')", "approval")
            .withValidations(
                require(
                    "oldObject == null || object.spec == oldObject.spec",
                    "the spec cannot be changed"),
                require(
                    "variables.plural != ''",
                    "spec.kind must be one of Chandler's namespaced kinds"),
                require(
                    "oldObject != null || variables.plural == '' || "
                        + named
                        + ".check('delete').allowed()",
                    "forgetting or purging a record needs the RBAC verb \"delete\" on its object"),
                require(
                    "oldObject != null || variables.approval == '' || "
                        + named
                        + ".check('approve').allowed()",
                    "approving the plan needs the RBAC verb \"approve\" on its object"),
                require(
                    "oldObject != null || !variables.approval.startsWith('"
                        + Change.CLUSTER_WIDE
                        + "') || "
                        + kind
                        + ".check('approve').allowed()",
                    "this record is an earlier namespace's or counts towards a quota, and so the plan needs the RBAC verb \"approve\" in all namespaces"));
    return AdmissionPolicy.enforced(Api.OPERATOR + "-cleanup", policy.build());
  }

  private static Validation require(String expression, String otherwise) {
    return new ValidationBuilder()
        .withExpression(expression)
        .withReason("Forbidden")
        .withMessage(otherwise)
        .build();
  }
}
