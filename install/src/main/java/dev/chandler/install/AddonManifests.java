package dev.chandler.install;

import com.google.common.collect.Lists;
import dev.chandler.api.Addon;
import dev.chandler.api.Api;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.NamedRuleWithOperationsBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidationBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import java.util.List;

/**
 * The objects that the add-on operator needs. Its role is the only one of Chandler's that has a
 * wildcard.
 */
public final class AddonManifests {
  /** The Kubernetes user that the add-on operator runs as. */
  public static final String USER =
      "system:serviceaccount:" + Api.ADDON_NAMESPACE + ":" + Api.ADDON_NAMESPACE;

  private AddonManifests() {}

  public static List<HasMetadata> all() {
    var name = BaseManifests.named(Api.ADDON_NAMESPACE);
    var namespace = new NamespaceBuilder().withMetadata(name).build();
    BaseManifests.keep(namespace);
    var objects =
        Lists.<HasMetadata>newArrayList(
            namespace,
            new ServiceAccountBuilder()
                .withMetadata(name.edit().withNamespace(Api.ADDON_NAMESPACE).build())
                .build(),
            new ClusterRoleBuilder()
                .withMetadata(name)
                .withRules(
                    new PolicyRuleBuilder()
                        .withApiGroups("*")
                        .withResources("*")
                        .withVerbs("*")
                        .build(),
                    // A chart may grant only permissions that its installer has, and
                    // some charts grant /metrics.
                    new PolicyRuleBuilder().withNonResourceURLs("*").withVerbs("*").build())
                .build(),
            new ClusterRoleBindingBuilder()
                .withMetadata(name)
                .withNewRoleRef("rbac.authorization.k8s.io", "ClusterRole", Api.ADDON_NAMESPACE)
                .addNewSubject(null, "ServiceAccount", Api.ADDON_NAMESPACE, Api.ADDON_NAMESPACE)
                .build());
    var policy = labelPolicy();
    policy.forEach(BaseManifests::keep);
    objects.addAll(policy);
    return objects;
  }

  /**
   * Restricts who may set the add-on label on a namespace. Accounts grant IAM permissions to
   * add-ons by this label, so a tenant must not be able to set it.
   */
  private static List<HasMetadata> labelPolicy() {
    var label = "(%1$s == null ? '' : %1$s.metadata.?labels[?'" + Addon.LABEL + "'].orValue(''))";
    var policy =
        new ValidatingAdmissionPolicySpecBuilder()
            .withFailurePolicy("Fail")
            .withMatchConstraints(
                new MatchResourcesBuilder()
                    .withObjectSelector(
                        new LabelSelectorBuilder()
                            .addNewMatchExpression()
                            .withKey(Addon.LABEL)
                            .withOperator("Exists")
                            .endMatchExpression()
                            .build())
                    .withResourceRules(
                        new NamedRuleWithOperationsBuilder()
                            .withApiGroups("")
                            .withApiVersions("v1")
                            .withOperations("CREATE", "UPDATE")
                            .withResources("namespaces", "namespaces/status")
                            .build())
                    .build())
            .withValidations(
                new ValidationBuilder()
                    .withExpression(
                        label.formatted("object")
                            + " == "
                            + label.formatted("oldObject")
                            + " || authorizer.group('"
                            + Api.GROUP
                            + "').resource('addons').check('create').allowed()")
                    .withReason("Forbidden")
                    .withMessage("the label " + Addon.LABEL + " is for those who may create Addons")
                    .build());
    return AdmissionPolicy.enforced(Api.ADDON_NAMESPACE, policy.build());
  }
}
