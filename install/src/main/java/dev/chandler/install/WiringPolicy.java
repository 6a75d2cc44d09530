package dev.chandler.install;

import dev.chandler.api.Api;
import dev.chandler.operator.wiring.PodBinding;
import dev.chandler.operator.wiring.PodBindingRequest;
import dev.chandler.sdk.CapabilityModule;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.NamedRuleWithOperationsBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidationBuilder;
import java.util.List;

/**
 * An admission policy that rejects a pod which asks to be wired while the webhook is not
 * registered: before the operator's first start, or after someone has deleted the webhook. The
 * pod's controller then retries, whereas an admitted pod would stay unwired for good.
 */
public final class WiringPolicy {
  public static final String NAME = Api.OPERATOR + "-wiring";

  private WiringPolicy() {}

  static List<HasMetadata> manifests() {
    var exempt = CapabilityModule.of(NAME).settings().webhook().exemptions();
    var pods =
        new NamedRuleWithOperationsBuilder()
            .withApiGroups("")
            .withApiVersions("v1")
            .withResources("pods")
            .withOperations("CREATE");
    var served =
        new LabelSelectorBuilder()
            .withMatchExpressions(
                new LabelSelectorRequirement(
                    "kubernetes.io/metadata.name", "NotIn", exempt.namespaces()));
    var isWired =
        new ValidationBuilder()
            .withExpression(
                "object.spec.?volumes.orValue([]).exists(v, v.name.startsWith('"
                    + PodBinding.VOLUME_PREFIX
                    + "'))")
            .withMessage(
                "the webhook that wires pods with "
                    + PodBindingRequest.USES
                    + " is not registered; see chandler doctor");
    var policy =
        new ValidatingAdmissionPolicySpecBuilder()
            .withFailurePolicy("Fail")
            .withMatchConstraints(
                new MatchResourcesBuilder()
                    .withResourceRules(pods.build())
                    .withNamespaceSelector(served.build())
                    .build())
            .addNewMatchCondition(
                "object.metadata.?annotations[?'"
                    + PodBindingRequest.USES
                    + "'].orValue('').contains('/')",
                "asks-to-be-wired")
            .addNewMatchCondition(exempt.condition(), "is-not-exempt")
            .withValidations(isWired.build());
    return AdmissionPolicy.enforced(NAME, policy.build());
  }
}
