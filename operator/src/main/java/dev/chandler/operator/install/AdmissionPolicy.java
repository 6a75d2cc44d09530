package dev.chandler.operator.install;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.kinds.KindType;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.NamedRuleWithOperationsBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingSpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidationBuilder;
import java.util.List;

/** The rules that a CRD cannot state. The API server enforces them, with no webhook. */
final class AdmissionPolicy {
  private static final String NAME = Manifests.NAME;

  private AdmissionPolicy() {}

  static List<HasMetadata> manifests() {
    var approval =
        "(%1$s != null && has(%1$s.metadata.annotations) && '@' in %1$s.metadata.annotations ? %1$s.metadata.annotations['@'] : '')"
            .replace("@", Annotations.APPROVE);
    var allowed =
        "authorizer.group(request.resource.group).resource(request.resource.resource).namespace(request.namespace).name(object.metadata.name).check('approve').allowed()";
    var objects =
        new NamedRuleWithOperationsBuilder()
            .withApiGroups(Api.GROUP)
            .withApiVersions(Api.VERSION)
            .withOperations("CREATE", "UPDATE")
            .withResources(
                KindType.ALL.stream().filter(KindType::isCloud).map(KindType::plural).toList());
    var approver =
        new ValidationBuilder()
            .withExpression(
                String.join(
                    " || ",
                    approval.formatted("object") + " == ''",
                    approval.formatted("object") + " == " + approval.formatted("oldObject"),
                    allowed))
            .withReason("Forbidden")
            .withMessage(
                "setting "
                    + Annotations.APPROVE
                    + " needs the RBAC verb \"approve\" on this object");
    // One object nested too deep for our parser would end the watch of its kind for everyone.
    var flat =
        new ValidationBuilder()
            .withExpression(
                "!has(object.spec.overrides) || object.spec.overrides.all(k, type(object.spec.overrides[k]) != map && type(object.spec.overrides[k]) != list)")
            .withMessage("spec.overrides takes only strings, numbers and booleans");
    var policy =
        new ValidatingAdmissionPolicySpecBuilder()
            .withFailurePolicy("Fail")
            .withMatchConstraints(
                new MatchResourcesBuilder().withResourceRules(objects.build()).build())
            .withValidations(approver.build(), flat.build());
    var binding =
        new ValidatingAdmissionPolicyBindingSpecBuilder()
            .withPolicyName(NAME)
            .withValidationActions("Deny");
    return List.of(
        new ValidatingAdmissionPolicyBuilder()
            .withMetadata(Manifests.named(NAME))
            .withSpec(policy.build())
            .build(),
        new ValidatingAdmissionPolicyBindingBuilder()
            .withMetadata(Manifests.named(NAME))
            .withSpec(binding.build())
            .build());
  }
}
