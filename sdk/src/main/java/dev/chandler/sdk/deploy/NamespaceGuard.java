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
 * An admission policy that restricts who may create a namespace with the prefix of policy modules.
 * All modules ignore such namespaces, so only users who could turn admission policies off anyway
 * may create one.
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
