package dev.chandler.install;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.core.Change;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.NamedRuleWithOperationsBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingSpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpec;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidationBuilder;
import java.util.List;
import java.util.stream.Stream;

/** The rules that a CRD cannot state. The API server enforces them, with no webhook. */
final class AdmissionPolicy {
  private static final String NAME = Api.OPERATOR;

  private static final int MAX_DEPTH = 5;

  private AdmissionPolicy() {}

  /**
   * Returns a CEL expression that limits a value's depth. CEL has no recursion, so each level is
   * written out.
   */
  private static String noDeeperThan(int levels, String value) {
    if (levels == 0) {
      return "type(%1$s) != map && type(%1$s) != list".formatted(value);
    }
    var each = "v" + levels;
    return "(type(%1$s) == map ? %1$s.all(%2$s, %3$s) : type(%1$s) != list || %1$s.all(%2$s, %4$s))"
        .formatted(
            value,
            each,
            noDeeperThan(levels - 1, value + "[" + each + "]"),
            noDeeperThan(levels - 1, each));
  }

  static List<HasMetadata> manifests() {
    var approval =
        "(%1$s != null && has(%1$s.metadata.annotations) && '@' in %1$s.metadata.annotations ? %1$s.metadata.annotations['@'] : '')"
            .replace("@", Annotations.APPROVE);
    var allowed =
        "authorizer.group(request.resource.group).resource(request.resource.resource).namespace(request.?namespace.orValue('')).name(object.metadata.name).check('approve').allowed()";
    var objects =
        new NamedRuleWithOperationsBuilder()
            .withApiGroups(Api.GROUP)
            .withApiVersions(Api.VERSION)
            .withOperations("CREATE", "UPDATE")
            .withResources(
                AllKinds.OFFLINE.stream()
                    .filter(KindType::isManaged)
                    .map(KindType::plural)
                    .toList());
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
    var inheritance =
        new ValidationBuilder()
            .withExpression(
                String.join(
                    " || ",
                    "!"
                        + approval.formatted("object")
                        + ".startsWith('"
                        + Change.CLUSTER_WIDE
                        + "')",
                    approval.formatted("object") + " == " + approval.formatted("oldObject"),
                    "authorizer.group(request.resource.group).resource(request.resource.resource).check('approve').allowed()"))
            .withReason("Forbidden")
            .withMessage(
                "this plan hands over an earlier namespace's data, and so needs the RBAC verb \"approve\" in all namespaces");
    var destination = approval.replace(Annotations.APPROVE, Annotations.MOVE_TO);
    var giver =
        new ValidationBuilder()
            .withExpression(
                String.join(
                    " || ",
                    destination.formatted("object") + " == ''",
                    destination.formatted("object") + " == " + destination.formatted("oldObject"),
                    allowed.replace("'approve'", "'delete'")))
            .withReason("Forbidden")
            .withMessage(
                "setting "
                    + Annotations.MOVE_TO
                    + " gives the resource away, and so needs the RBAC verb \"delete\" on this object");
    // A value that the operator could not read would not keep a deletion from destroying.
    var wellFormed =
        new ValidationBuilder()
            .withExpression(
                "%1$s == '' || %1$s.matches(r'%2$s')"
                    .formatted(destination.formatted("object"), Api.SHARED_NAME))
            .withMessage(Annotations.MOVE_TO + " must be NAME or NAMESPACE/NAME, with no kind");
    // An object nested too deeply for our parser would break the watch of its kind for everyone.
    var flat =
        new ValidationBuilder()
            .withExpression(
                "!has(object.spec.overrides) || object.spec.overrides.all(k, "
                    + noDeeperThan(MAX_DEPTH - 1, "object.spec.overrides[k]")
                    + ")")
            .withMessage("spec.overrides may be nested at most " + MAX_DEPTH + " deep");
    var policy =
        new ValidatingAdmissionPolicySpecBuilder()
            .withFailurePolicy("Fail")
            .withMatchConstraints(
                new MatchResourcesBuilder().withResourceRules(objects.build()).build())
            .withValidations(
                approver.build(),
                inheritance.build(),
                giver.build(),
                wellFormed.build(),
                flat.build());
    return Stream.concat(
            enforced(NAME, policy.build()).stream(), SelectorPolicy.manifests().stream())
        .toList();
  }

  /** A policy, and its binding to the whole cluster. */
  static List<HasMetadata> enforced(String name, ValidatingAdmissionPolicySpec policy) {
    var binding =
        new ValidatingAdmissionPolicyBindingSpecBuilder()
            .withPolicyName(name)
            .withValidationActions("Deny");
    return List.of(
        new ValidatingAdmissionPolicyBuilder()
            .withMetadata(BaseManifests.named(name))
            .withSpec(policy)
            .build(),
        new ValidatingAdmissionPolicyBindingBuilder()
            .withMetadata(BaseManifests.named(name))
            .withSpec(binding.build())
            .build());
  }
}
