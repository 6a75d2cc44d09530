package dev.chandler.install;

import static java.util.stream.Collectors.joining;

import dev.chandler.api.Api;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.SelectorFields;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.NamedRuleWithOperationsBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidationBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.util.List;
import java.util.Optional;

/**
 * An admission policy that rejects a write which adds a blank namespace selector. A CRD's own rules
 * cannot tell a null from an absent field, but an admission policy can.
 */
final class SelectorPolicy {
  private static final String BLANK =
      "['matchLabels', 'matchExpressions'].exists(f, f in s && (s[f] == null || size(s[f]) == 0)) || (s.?matchLabels.orValue(null) != null && s.matchLabels.exists(k, s.matchLabels[k] == null)) || (s.?matchExpressions.orValue(null) != null && s.matchExpressions.exists(e, e.operator == 'NotIn' && size(e.?values.orValue([])) == 0))";

  private static final String MESSAGE =
      "a namespace selector has a blank matchLabels, matchExpressions, label or values, which would select more than it seems to. Fill that in, or write the whole selector as {} to select every namespace";

  private SelectorPolicy() {}

  static List<HasMetadata> manifests() {
    var kinds =
        AllKinds.OFFLINE.stream().filter(it -> !new SelectorFields(it).places().isEmpty()).toList();
    var places =
        kinds.stream().flatMap(it -> new SelectorFields(it).places().stream()).distinct().toList();
    var applied =
        "variables.%s.metadata.?annotations[?'"
            + SelectorFields.LAST_APPLIED
            + "'].orValue('').findAll(r'"
            + SelectorFields.BLANK_AS_APPLIED
            + "').size()";
    var objects =
        new NamedRuleWithOperationsBuilder()
            .withApiGroups(Api.GROUP)
            .withApiVersions(Api.VERSION)
            .withOperations("CREATE", "UPDATE")
            .withResources(kinds.stream().map(KindType::plural).toList());
    var policy =
        new ValidatingAdmissionPolicySpecBuilder()
            .withFailurePolicy("Fail")
            .withMatchConstraints(
                new MatchResourcesBuilder().withResourceRules(objects.build()).build())
            .addNewVariable("dyn(object)", "new")
            .addNewVariable("dyn(oldObject)", "old")
            .addNewVariable("oldObject == null ? 0 : " + blanks("old", places), "stored")
            .withValidations(
                new ValidationBuilder()
                    .withExpression(blanks("new", places) + " <= variables.stored")
                    .withMessage(MESSAGE)
                    .build(),
                new ValidationBuilder()
                    .withExpression(
                        applied.formatted("new")
                            + " <= (oldObject == null ? 0 : "
                            + applied.formatted("old")
                            + " + variables.stored)")
                    .withMessage(MESSAGE)
                    .build());
    return AdmissionPolicy.enforced(Api.OPERATOR + "-selectors", policy.build());
  }

  /**
   * Makes a CRD keep the nulls in its selectors. Otherwise the API server would drop them before
   * any policy saw them.
   */
  static void keepNulls(JSONSchemaProps schema) {
    schema.getProperties().values().forEach(SelectorPolicy::keepNulls);
    Optional.ofNullable(schema.getItems())
        .map(it -> it.getSchema())
        .ifPresent(SelectorPolicy::keepNulls);
    var labels = schema.getProperties().get("matchLabels");
    if (labels != null) {
      labels.getAdditionalProperties().getSchema().setNullable(true);
      schema.getProperties().values().forEach(it -> it.setNullable(true));
    }
  }

  /** Returns a CEL expression that counts an object's blank selectors. */
  private static String blanks(String which, List<SelectorFields.Place> places) {
    var spec = "variables." + which + ".spec";
    return places.stream()
            .map(
                it ->
                    (it.list().isEmpty()
                            ? "[" + spec + "]"
                            : spec + ".?" + it.list() + ".orValue([])")
                        + ".map(i, i.?"
                        + it.field()
                        + ".orValue({}))")
            .collect(joining(" + ", "(", ")"))
        + ".filter(s, "
        + BLANK
        + ").size()";
  }
}
