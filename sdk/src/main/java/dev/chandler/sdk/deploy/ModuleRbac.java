package dev.chandler.sdk.deploy;

import dev.chandler.sdk.Action;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.watch.LeaderTasks;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import java.util.ArrayList;
import java.util.List;

/**
 * A module's service account and RBAC: the permissions that its bindings imply, and those that it
 * requests. No rule has a wildcard.
 */
final class ModuleRbac {
  private static final String RBAC = "rbac.authorization.k8s.io";

  private ModuleRbac() {}

  static List<HasMetadata> of(CapabilityModule module, ModuleNames names) {
    return List.of(
        new ServiceAccountBuilder().withMetadata(names.namespaced()).build(),
        new ClusterRoleBuilder()
            .withMetadata(names.clusterScoped())
            .withRules(inCluster(module, names))
            .build(),
        new ClusterRoleBindingBuilder()
            .withMetadata(names.clusterScoped())
            .withNewRoleRef(RBAC, "ClusterRole", names.namespace())
            .addNewSubject(null, "ServiceAccount", names.module(), names.namespace())
            .build(),
        new RoleBuilder()
            .withMetadata(names.namespaced())
            .withRules(
                rule("", "secrets", "get", "list", "watch", "create", "update"),
                rule("coordination.k8s.io", "leases", "get", "create", "update", "patch"))
            .build(),
        new RoleBindingBuilder()
            .withMetadata(names.namespaced())
            .withNewRoleRef(RBAC, "Role", names.module())
            .addNewSubject(null, "ServiceAccount", names.module(), names.namespace())
            .build());
  }

  private static List<PolicyRule> inCluster(CapabilityModule module, ModuleNames names) {
    var rules = new ArrayList<PolicyRule>();
    rules.add(
        rule(
                "admissionregistration.k8s.io",
                "mutatingwebhookconfigurations",
                "get",
                "list",
                "watch",
                "patch")
            .edit()
            .addToResources("validatingwebhookconfigurations")
            .withResourceNames(names.namespace())
            .build());
    for (var binding : LeaderTasks.watching(module)) {
      var type = binding.rule().type();
      rules.add(rule(type.group(), type.plural(), "list", "watch"));
      if (binding.action() instanceof Action.Finalize) {
        rules.add(rule(type.group(), type.plural(), "get", "patch"));
      }
    }
    module.capabilities().forEach(it -> rules.addAll(it.permissions()));
    return rules.stream().distinct().toList();
  }

  private static PolicyRule rule(String group, String resource, String... verbs) {
    return new PolicyRuleBuilder()
        .withApiGroups(group)
        .withResources(resource)
        .withVerbs(verbs)
        .build();
  }
}
