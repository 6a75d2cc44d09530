package dev.chandler.install;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Lists;
import dev.chandler.api.Api;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.Crds;
import dev.chandler.api.HistoryRequest;
import dev.chandler.api.ImportRequest;
import dev.chandler.api.PlanRequest;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.files.FluxSubstitution;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.roles.DropIns;
import dev.chandler.operator.rollout.ArgoRollout;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The objects that the operator needs, derived from the list of kinds. No rule has a wildcard. */
public final class BaseManifests {
  private static final String NAMESPACE = Api.NAMESPACE;
  private static final String NAME = Api.OPERATOR;

  public static final String USER = "system:serviceaccount:" + NAMESPACE + ":" + NAME;

  private static final String KEEP = "helm.sh/resource-policy";
  private static final List<String> FIRST_COLUMNS = List.of("Ready", "Available", "Reason");
  private static final List<String> READ = List.of("get", "list", "watch");

  /** The short-lived objects with which the CLI asks the operator. */
  private static final List<String> REQUESTS =
      List.of(
          PlanRequest.PLURAL, ImportRequest.PLURAL, CleanupRequest.PLURAL, HistoryRequest.PLURAL);

  private BaseManifests() {}

  /** Returns every object except those that run the operator, such as its Deployment. */
  public static List<HasMetadata> all(DropIns dropIns) {
    var objects = new ArrayList<HasMetadata>();
    AllKinds.OFFLINE.all().forEach(kind -> objects.add(unseenAtFirst(crd(kind.objectType()))));
    objects.add(crd(PlanRequest.class));
    objects.add(crd(ImportRequest.class));
    objects.add(crd(CleanupRequest.class));
    objects.add(crd(HistoryRequest.class));
    objects.add(new NamespaceBuilder().withMetadata(named(NAMESPACE)).build());
    objects.addAll(teamRoles());
    objects.addAll(AdmissionPolicy.manifests());
    objects.addAll(CleanupPolicy.manifests());
    objects.addAll(StampPolicy.manifests());
    objects.forEach(BaseManifests::keep);
    objects.addAll(OperatorPolicy.manifests());
    objects.addAll(WiringPolicy.manifests());
    objects.add(
        new ServiceAccountBuilder()
            .withMetadata(named(NAME).edit().withNamespace(NAMESPACE).build())
            .build());
    objects.addAll(granted(NAME, operatorRules()));
    objects.addAll(ownNamespaceRole());
    if (dropIns.awsIamRoles()) {
      objects.addAll(forAwsIamRoles());
    }
    if (dropIns.kiam()) {
      objects.addAll(forKiam());
    }
    return objects;
  }

  static List<HasMetadata> forAwsIamRoles() {
    var objects = Lists.<HasMetadata>newArrayList(AwsIamRoleCrd.definition());
    objects.forEach(BaseManifests::keep);
    objects.addAll(
        granted(
            NAME + "-aws-iam-roles",
            List.of(
                rule("zalando.org", List.of("awsiamroles"), READ),
                rule("zalando.org", List.of("awsiamroles/status"), List.of("patch")))));
    return objects;
  }

  /**
   * Returns the role for kiam mode. The main role has this permission too, but this role is kept so
   * that an uninstall removes it from older installations.
   */
  static List<HasMetadata> forKiam() {
    return granted(NAME + "-kiam", List.of(rule("", List.of("secrets"), List.of("delete"))));
  }

  /**
   * Marks an object that holds or protects users' objects and state, so that Helm, Argo CD and Flux
   * do not delete it with the rest.
   */
  static void keep(HasMetadata object) {
    object.setMetadata(
        object
            .getMetadata()
            .edit()
            .addToAnnotations(KEEP, "keep")
            .addToAnnotations("argocd.argoproj.io/sync-options", "Prune=false,Delete=false")
            .addToAnnotations("kustomize.toolkit.fluxcd.io/prune", "disabled")
            .build());
  }

  public static boolean isKept(HasMetadata object) {
    return object.getMetadata().getAnnotations().containsKey(KEEP);
  }

  private static List<HasMetadata> granted(String name, List<PolicyRule> rules) {
    return List.of(
        new ClusterRoleBuilder().withMetadata(named(name)).withRules(rules).build(),
        new ClusterRoleBindingBuilder()
            .withMetadata(named(name))
            .withNewRoleRef("rbac.authorization.k8s.io", "ClusterRole", name)
            .addNewSubject(null, "ServiceAccount", NAME, NAMESPACE)
            .build());
  }

  static List<String> cloudPlurals() {
    return AllKinds.OFFLINE.stream().filter(KindType::isCloud).map(KindType::plural).toList();
  }

  private static List<HasMetadata> teamRoles() {
    var kinds = cloudPlurals();
    return List.of(
        teamRole("view", rule(Api.GROUP, kinds, READ)),
        teamRole(
            "edit",
            rule(Api.GROUP, kinds, List.of("create", "update", "patch", "delete")),
            rule(Api.GROUP, REQUESTS, List.of("create", "get", "list", "watch", "delete"))),
        teamRole("admin", rule(Api.GROUP, kinds, List.of("approve"))));
  }

  private static CustomResourceDefinition crd(Class<? extends HasMetadata> type) {
    var crd =
        new KubernetesSerialization().convertValue(Crds.of(type), CustomResourceDefinition.class);
    SelectorPolicy.keepNulls(
        crd.getSpec().getVersions().getFirst().getSchema().getOpenAPIV3Schema());
    var columns = crd.getSpec().getVersions().getFirst().getAdditionalPrinterColumns();
    // The generator sorts columns by their paths, which puts Age first.
    columns.sort(Comparator.comparingInt(column -> rank(column.getName())));
    // The API server drops a priority of 0, and Argo CD would report it as missing for ever.
    columns.stream()
        .filter(it -> Objects.equals(it.getPriority(), 0))
        .forEach(it -> it.setPriority(null));
    FluxSubstitution.annotate(crd);
    return crd;
  }

  /**
   * Gives the status a default {@code observedGeneration} of -1. Flux, like every tool that follows
   * kstatus, treats an object with no status as ready.
   */
  private static CustomResourceDefinition unseenAtFirst(CustomResourceDefinition crd) {
    crd.getSpec()
        .getVersions()
        .getFirst()
        .getSchema()
        .getOpenAPIV3Schema()
        .getProperties()
        .computeIfPresent(
            "status",
            (_, status) ->
                status
                    .edit()
                    .withDefault(
                        JsonNodeFactory.instance.objectNode().put("observedGeneration", -1))
                    .build());
    return crd;
  }

  private static int rank(String column) {
    return FIRST_COLUMNS.contains(column)
        ? FIRST_COLUMNS.indexOf(column)
        : FIRST_COLUMNS.size() + (column.equals("Age") ? 1 : 0);
  }

  private static List<PolicyRule> operatorRules() {
    var plurals =
        AllKinds.OFFLINE.stream().filter(it -> !it.isPrivileged()).map(KindType::plural).toList();
    return List.of(
        rule(
            Api.GROUP,
            AllKinds.OFFLINE.stream().filter(KindType::isPrivileged).map(KindType::plural).toList(),
            READ),
        rule(Api.GROUP, plurals, List.of("get", "list", "watch", "patch")),
        // For an Account's ttl. OperatorPolicy limits this to throwaway objects.
        rule(Api.GROUP, cloudPlurals(), List.of("delete")),
        rule(Api.GROUP, REQUESTS, List.of("get", "list", "watch", "delete")),
        rule(Api.GROUP, REQUESTS.stream().map(it -> it + "/status").toList(), List.of("patch")),
        rule("apiextensions.k8s.io", List.of("customresourcedefinitions"), List.of("get"))
            .edit()
            .withResourceNames(plurals.stream().map(plural -> plural + "." + Api.GROUP).toList())
            .build(),
        rule(
            Api.GROUP,
            plurals.stream().map(plural -> plural + "/status").toList(),
            List.of("patch")),
        rule("", List.of("namespaces"), List.of("get", "list", "watch", "patch")),
        rule("rbac.authorization.k8s.io", List.of("clusterroles"), List.of("get"))
            .edit()
            .withResourceNames(NAME)
            .build(),
        rule("", List.of("secrets"), List.of("get", "list", "watch", "create", "update", "delete")),
        rule("", List.of("configmaps"), READ),
        rule("", List.of("pods"), List.of("get", "list", "watch", "patch")),
        rule(
            "apps",
            List.of("deployments", "statefulsets", "daemonsets"),
            List.of("get", "list", "watch", "patch")),
        rule("apps", List.of("replicasets"), List.of("get")),
        rule(
            HasMetadata.getGroup(ArgoRollout.class),
            List.of(HasMetadata.getPlural(ArgoRollout.class)),
            List.of("get", "list", "watch", "patch")),
        rule("apiextensions.k8s.io", List.of("customresourcedefinitions"), List.of("list", "watch"))
            .edit()
            .withResourceNames(HasMetadata.getFullResourceName(ArgoRollout.class))
            .build(),
        rule("", List.of("events"), List.of("create")),
        rule("", List.of("serviceaccounts/token"), List.of("create")),
        // After a restore, the configuration needs a new owner. OpenShift lets only those who may
        // delete an object change its owner.
        rule(
                "admissionregistration.k8s.io",
                List.of("mutatingwebhookconfigurations"),
                List.of("get", "create", "patch", "delete"))
            .edit()
            .withResourceNames(NAME)
            .build());
  }

  /** Lets the operator elect leaders. */
  private static List<HasMetadata> ownNamespaceRole() {
    var metadata = named(NAME).edit().withNamespace(NAMESPACE).build();
    return List.of(
        new RoleBuilder()
            .withMetadata(metadata)
            .withRules(
                rule(
                    "coordination.k8s.io",
                    List.of("leases"),
                    List.of("get", "list", "create", "update", "patch")))
            .build(),
        new RoleBindingBuilder()
            .withMetadata(metadata)
            .withNewRoleRef("rbac.authorization.k8s.io", "Role", NAME)
            .addNewSubject(null, "ServiceAccount", NAME, NAMESPACE)
            .build());
  }

  /** Adds the namespaced kinds to one of Kubernetes' own roles for app teams. */
  private static ClusterRole teamRole(String role, PolicyRule... rules) {
    return new ClusterRoleBuilder()
        .withMetadata(named(NAME + "-" + role))
        .editMetadata()
        .addToLabels("rbac.authorization.k8s.io/aggregate-to-" + role, "true")
        .endMetadata()
        .withRules(rules)
        .build();
  }

  private static PolicyRule rule(String group, List<String> resources, List<String> verbs) {
    return new PolicyRuleBuilder()
        .withApiGroups(group)
        .withResources(resources)
        .withVerbs(verbs)
        .build();
  }

  static ObjectMeta named(String name) {
    return new ObjectMetaBuilder().withName(name).withLabels(Secrets.MANAGED).build();
  }
}
