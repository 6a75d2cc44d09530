package dev.chandler.install;

import static java.util.stream.Collectors.joining;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.operator.history.StampingWebhook;
import dev.chandler.reconciler.history.Stamps;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchResourcesBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.NamedRuleWithOperationsBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicySpecBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.Validation;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidationBuilder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The admission policy that makes {@link Stamps} true, also while the webhook is down. It ignores
 * the lines that count for nothing, such as those copied from another object.
 */
final class StampPolicy {
  /** The lines that name this object. */
  private static final String OWN =
      """
      %s.filter(l, l.startsWith(variables.new.metadata.uid + ' ') || (l.matches('^[^ @]*@[0-9]{1,12} ') \
      && l.split('@')[0] in [variables.prefix, variables.prefix + variables.new.metadata.name] \
      && int(l.split(' ')[0].split('@')[1]) >= variables.created - %2$d \
      && int(l.split(' ')[0].split('@')[1]) <= variables.created + %2$d))"""
          .formatted(lines("new"), Stamps.SLACK.toSeconds());

  /** A line that counts has counted before, or is about this very write. */
  private static final String IS_TRUE =
      """
      variables.own.all(l, variables.subjects.all(s, !l.substring(l.indexOf(' ')).startsWith(s) \
      || (s in variables.oldSubjects ? l in variables.oldLines : l.substring(l.indexOf(' ')) == s + variables.user)))""";

  /**
   * A deletion raises the generation with no admission of the new object, and so checks nothing.
   */
  private static final String IS_NOT_AHEAD =
      """
      variables.own.all(l, !l.matches('^[^ ]* generation [0-9]{1,18} by ') \
      || int(l.split(' ')[2]) <= variables.new.metadata.generation \
      || l in variables.oldLines || l.split(' ', 5)[4] == variables.user)""";

  private StampPolicy() {}

  static List<HasMetadata> manifests() {
    var objects =
        new NamedRuleWithOperationsBuilder()
            .withApiGroups(Api.GROUP)
            .withApiVersions(Api.VERSION)
            .withOperations("CREATE", "UPDATE")
            .withResources(StampingWebhook.resources());
    var policy =
        new ValidatingAdmissionPolicySpecBuilder()
            .withFailurePolicy("Fail")
            .withMatchConstraints(
                new MatchResourcesBuilder().withResourceRules(objects.build()).build())
            .addNewVariable("dyn(object)", "new")
            .addNewVariable("dyn(oldObject)", "old")
            .addNewVariable("request.userInfo.username.replace('\\n', ' ')", "user")
            .addNewVariable("request.?namespace.orValue('') + '/'", "prefix")
            .addNewVariable("int(timestamp(variables.new.metadata.creationTimestamp))", "created")
            .addNewVariable(OWN, "own")
            .addNewVariable(subjects("new"), "subjects")
            .addNewVariable("oldObject == null ? [] : " + subjects("old"), "oldSubjects")
            .addNewVariable("oldObject == null ? [] : " + lines("old"), "oldLines")
            .withValidations(require(IS_TRUE), require(IS_NOT_AHEAD));
    return AdmissionPolicy.enforced(Api.OPERATOR + "-asked-by", policy.build());
  }

  private static String lines(String which) {
    return annotation(which, Annotations.ASKED_BY) + ".split('\\n')";
  }

  private static String subjects(String which) {
    return Stream.concat(
            IntStream.range(0, Stamps.GENERATIONS)
                .mapToObj(
                    it ->
                        "' generation ' + string(variables.%s.metadata.generation - %d) + ' by '"
                            .formatted(which, it)),
            Stamps.REQUESTS.stream()
                .map(
                    it ->
                        "' %s ' + %s.replace('\\n', ' ') + ' by '"
                            .formatted(it.substring(it.indexOf('/') + 1), annotation(which, it))))
        .collect(joining(", ", "[", "]"));
  }

  private static String annotation(String which, String name) {
    return "string(variables.%s.metadata.?annotations[?'%s'].orValue(''))".formatted(which, name);
  }

  private static Validation require(String expression) {
    return new ValidationBuilder()
        .withExpression(expression)
        .withReason("Forbidden")
        .withMessage(
            "the annotation "
                + Annotations.ASKED_BY
                + " would name the wrong user for a change. Only Chandler sets it, so remove it")
        .build();
  }
}
