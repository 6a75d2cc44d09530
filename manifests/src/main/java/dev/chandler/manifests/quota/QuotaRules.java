package dev.chandler.manifests.quota;

import dev.chandler.api.Quota;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.core.kind.Sizing;
import dev.chandler.manifests.ActualSpec;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.schema.FieldPath;
import dev.chandler.manifests.schema.SchemaCheck;
import dev.chandler.manifests.schema.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds what is wrong with an Account's own {@code spec.quotas}. */
public record QuotaRules(Kinds kinds) {
  public List<Problem> problems(List<Quota> quotas) {
    var problems = new ArrayList<Problem>();
    for (int i = 0; i < quotas.size(); i++) {
      var parent = Problem.item("spec.quotas", i) + ".max";
      new TreeMap<>(quotas.get(i).max())
          .forEach(
              (total, max) ->
                  fault(new FieldPath(total))
                      .or(() -> Optional.of("must be at least 0").filter(_ -> max < 0))
                      .ifPresent(
                          it -> problems.add(new Problem(Problem.child(parent, total), it))));
    }
    return problems;
  }

  private Optional<String> fault(FieldPath total) {
    var names = kinds.stream().filter(KindType::isCloud).map(KindType::name).toList();
    var kind = total.root();
    if (!names.contains(kind)) {
      return Optional.of("unknown kind" + Spelling.advice(kind, names));
    }
    return total.text().equals(kind)
        ? Optional.empty()
        : fault(kinds.get(kind), new FieldPath(total.text().substring(kind.length() + 1)));
  }

  private static <S> Optional<String> fault(KindType<S, ?> kind, FieldPath field) {
    var amounts =
        ActualSpec.of(kind, Json.convert(Map.of(), kind.specType())).amounts().stream()
            .map(Sizing.Amount::name)
            .toList();
    if (amounts.contains(field.text())) {
      return Optional.empty();
    }
    return switch (field.in(kind.specSchema())) {
      case FieldPath.Unknown unknown ->
          Optional.of(
              Spelling.nearest(field.text(), amounts)
                  .map(it -> "unknown total; did you mean \"" + kind.name() + "." + it + "\"?")
                  .orElse(kind.name() + " " + unknown.message()));
      case FieldPath.Named named ->
          Optional.of(FieldPath.itemOf(named.schema()).path("type").asText())
              .filter(it -> !it.equals("integer"))
              .map(it -> "only a number can be added up, and this is " + SchemaCheck.describe(it));
      case FieldPath.InMap _ -> Optional.empty();
    };
  }
}
