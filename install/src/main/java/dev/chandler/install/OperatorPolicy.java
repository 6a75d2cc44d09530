package dev.chandler.install;

import static java.util.stream.Collectors.joining;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.aws.identity.PodToken;
import dev.chandler.operator.roles.DropIns;
import dev.chandler.operator.rollout.ArgoRollout;
import dev.chandler.operator.rollout.Workload;
import dev.chandler.operator.shard.ShardAssignment;
import dev.chandler.operator.wiring.PodWiring;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.NamedRuleWithOperationsBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.Validation;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidationBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An admission policy that limits the operator's writes further than RBAC can. It does not compare
 * the other labels and annotations of pods and workloads, because another webhook may add some
 * during any write, and that write would then never succeed.
 */
final class OperatorPolicy {
  private static final String NAME = Api.OPERATOR + "-operator";
  private static final String AT_HOME = "request.namespace == '" + Api.NAMESPACE + "'";
  private static final String[] WORKLOADS = {"deployments", "statefulsets", "daemonsets"};
  private static final String ROLLOUTS = HasMetadata.getPlural(ArgoRollout.class);

  /** The Secret types whose content Kubernetes or Helm acts on. */
  private static final String POWERFUL_TYPES =
      "['kubernetes.io/service-account-token', 'bootstrap.kubernetes.io/token', 'helm.sh/release.v1']";

  private OperatorPolicy() {}

  static List<HasMetadata> manifests() {
    var policy =
        new ValidatingAdmissionPolicySpecBuilder()
            .withFailurePolicy("Fail")
            .withMatchConstraints(
                new MatchResourcesBuilder()
                    .withResourceRules(
                        rule("", "secrets").withOperations("CREATE", "UPDATE", "DELETE").build(),
                        rule("", "serviceaccounts/token").withOperations("CREATE").build(),
                        rule("", "pods", "namespaces").withOperations("UPDATE").build(),
                        rule("apps", WORKLOADS).withOperations("UPDATE").build(),
                        rule(Api.GROUP, BaseManifests.cloudPlurals().toArray(String[]::new))
                            .withApiVersions(Api.VERSION)
                            .withOperations("DELETE")
                            .build(),
                        rule(HasMetadata.getGroup(ArgoRollout.class), ROLLOUTS)
                            .withApiVersions(HasMetadata.getVersion(ArgoRollout.class))
                            .withOperations("UPDATE")
                            .build())
                    .build())
            .addNewMatchCondition(
                "request.userInfo.username == '%s'".formatted(BaseManifests.USER),
                "is-the-operator")
            // The variables are untyped, since one policy covers several kinds.
            .addNewVariable("dyn(object)", "new")
            .addNewVariable("dyn(oldObject)", "old")
            .addAllToValidations(secrets())
            .addToValidations(tokens(), pods(), workloads(), namespaces(), throwaways());
    return AdmissionPolicy.enforced(NAME, policy.build());
  }

  private static List<Validation> secrets() {
    var writes = "request.operation != 'DELETE' && " + isFor("secrets");
    var wasOurs = isMarked("old") + " || " + labelled("old", DropIns.HERITAGE);
    var updates = "request.operation == 'UPDATE' && " + isFor("secrets");
    return List.of(
        require(
            "request.operation == 'DELETE' && " + isFor("secrets"),
            AT_HOME + " || " + isMadeByUs("old"),
            "outside its namespace, the operator may delete only Secrets that Chandler made"),
        require(
            writes,
            "!(variables.new.type in " + POWERFUL_TYPES + ")",
            "the operator may write no token of Kubernetes' and no record of Helm's"),
        require(
            writes,
            // An adoption ends with a write that removes the mark.
            String.join(
                " || ",
                AT_HOME,
                isMarked("new"),
                "(" + updates + " && " + annotated("old", Secrets.ADOPTIONS) + ")"),
            "outside its namespace, the operator may write only Secrets that are marked as Chandler's"),
        require(
            updates,
            String.join(
                " || ",
                AT_HOME,
                wasOurs,
                "(%s && variables.old.?data.orValue({}).all(k, k in variables.new.data))"
                    .formatted(annotated("new", Secrets.ADOPTIONS))),
            "the operator may change another's Secret only by adopting it, and must keep its keys"),
        require(
            updates,
            String.join(" || ", AT_HOME, "!" + isMadeByUs("new"), isMadeByUs("old")),
            "the operator may not mark another's Secret as one that Chandler made"));
  }

  /**
   * Returns a CEL test for a Secret that Chandler made. The Secrets of kube-aws-iam-controller
   * count too if Chandler replaces that controller, which the operator's permission to watch
   * AWSIAMRoles shows.
   */
  private static String isMadeByUs(String which) {
    return "(%s || (%s && authorizer.group('zalando.org').resource('awsiamroles').check('watch').allowed()))"
        .formatted(
            annotated(which, List.of(Secrets.MADE_FOR, Secrets.ROLE)),
            labelled(which, DropIns.HERITAGE));
  }

  private static Validation tokens() {
    return require(
        isFor("serviceaccounts"),
        "variables.new.spec.audiences == ['" + PodToken.WEB_IDENTITY.audience() + "']",
        "the operator may ask only for tokens that are for STS");
  }

  private static Validation pods() {
    var gates = "variables.%s.spec.?schedulingGates.orValue([]).map(g, g.name)";
    return require(
        isFor("pods"),
        "'%1$s' in %2$s && %3$s == %2$s.filter(g, g != '%1$s') && %4$s"
            .formatted(
                PodWiring.GATE,
                gates.formatted("old"),
                gates.formatted("new"),
                unchanged(
                    "spec.containers", "spec.?initContainers", "spec.?activeDeadlineSeconds")),
        "the operator may change a pod only to lift its own gate");
  }

  private static Validation workloads() {
    var record = List.of(Workload.STARTED_WITH);
    return require(
        isFor(WORKLOADS) + " || " + isFor(ROLLOUTS),
        "(%s || %s) && %s"
            .formatted(
                annotated("new", record),
                annotated("old", record),
                unchanged(
                    "spec.?template.?spec",
                    "spec.?strategy",
                    "spec.?restartAt",
                    "spec.?workloadRef",
                    "spec.?replicas",
                    "spec.?paused",
                    "metadata.?ownerReferences")),
        "the operator may change a workload only to record its Secrets, or to roll it");
  }

  private static Validation namespaces() {
    var others =
        "variables.%s.metadata.?annotations.orValue({}).all(k, k in %s || variables.new.metadata.?annotations[?k] == variables.old.metadata.?annotations[?k])";
    var own = list(List.of(ShardAssignment.SERVED_BY, Annotations.EPHEMERAL));
    return require(
        isFor("namespaces"),
        String.join(
            " && ",
            others.formatted("new", own),
            others.formatted("old", own),
            unchanged("metadata.labels", "metadata.?ownerReferences", "metadata.?finalizers")),
        "the operator may change a namespace only to say which shard serves it, and whether it is ephemeral");
  }

  private static Validation throwaways() {
    return require(
        "request.resource.group == '" + Api.GROUP + "'",
        "variables.old.?status.?throwaway.hasValue()",
        "the operator may delete only objects that are throwaway");
  }

  private static Validation require(String when, String holds, String otherwise) {
    return new ValidationBuilder()
        .withExpression("!(" + when + ") || " + holds)
        .withReason("Forbidden")
        .withMessage(otherwise)
        .build();
  }

  private static String isFor(String... resources) {
    return "request.resource.resource in " + list(List.of(resources));
  }

  private static String unchanged(String... paths) {
    return Stream.of(paths)
        .map(it -> "variables.new.%1$s == variables.old.%1$s".formatted(it))
        .collect(joining(" && "));
  }

  private static String isMarked(String which) {
    return annotated(which, Secrets.MARKS);
  }

  private static String annotated(String which, List<String> anyOf) {
    return "%s.exists(k, k in variables.%s.metadata.?annotations.orValue({}))"
        .formatted(list(anyOf), which);
  }

  private static String labelled(String which, Map<String, String> label) {
    var only = label.entrySet().iterator().next();
    return "variables.%s.metadata.?labels[?'%s'].orValue('') == '%s'"
        .formatted(which, only.getKey(), only.getValue());
  }

  private static String list(List<String> texts) {
    return texts.stream().collect(joining("', '", "['", "']"));
  }

  private static NamedRuleWithOperationsBuilder rule(String group, String... resources) {
    return new NamedRuleWithOperationsBuilder()
        .withApiGroups(group)
        .withApiVersions("v1")
        .withResources(resources);
  }
}
