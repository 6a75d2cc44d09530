package dev.chandler.sdk.deploy;

import dev.chandler.sdk.Exemptions;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.NamedRuleWithOperationsBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingSpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidationBuilder;
import java.util.List;

/**
 * No module sees what is in another's namespace, so only those who could turn policy off may take
 * such a name.
 */
final class NamespaceGuard {
  private NamespaceGuard() {}

  static List<HasMetadata> of(ModuleNames names) {
    var namespaces =
        new NamedRuleWithOperationsBuilder()
            .withApiGroups("")
            .withApiVersions("v1")
            .withResources("namespaces")
            .withOperations("CREATE");
    var rule =
        new ValidationBuilder()
            .withExpression(
                "!object.metadata.name.startsWith('%s') || authorizer.group('admissionregistration.k8s.io').resource('validatingadmissionpolicies').check('delete').allowed()"
                    .formatted(Exemptions.MODULE_PREFIX))
            .withReason("Forbidden")
            .withMessage(
                "no module sees a namespace whose name starts with "
                    + Exemptions.MODULE_PREFIX
                    + ", so only the cluster's administrators may make one");
    var policy =
        new ValidatingAdmissionPolicySpecBuilder()
            .withFailurePolicy("Fail")
            .withMatchConstraints(
                new MatchResourcesBuilder().withResourceRules(namespaces.build()).build())
            .withValidations(rule.build());
    var binding =
        new ValidatingAdmissionPolicyBindingSpecBuilder()
            .withPolicyName(names.namespace())
            .withValidationActions("Deny");
    return List.of(
        new ValidatingAdmissionPolicyBuilder()
            .withMetadata(names.clusterScoped())
            .withSpec(policy.build())
            .build(),
        new ValidatingAdmissionPolicyBindingBuilder()
            .withMetadata(names.clusterScoped())
            .withSpec(binding.build())
            .build());
  }
}
