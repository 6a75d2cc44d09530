package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Grants;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Statement;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;

/**
 * The statements of a policy that a spec can state, and the rest.
 *
 * @param items what the spec is to have
 */
record Carried<T>(List<T> items, PolicyDocument rest) {

  /**
   * Tries each statement. It is carried only if the operator would take it over as it is: that is,
   * if it would find nothing to add for the items, and no more in the statement than they say.
   *
   * @param candidates a guess at the items for one statement; empty if there is none
   * @param render the statements that the operator makes of one item
   */
  static <T> Carried<T> of(
      PolicyDocument found,
      CloudAccount account,
      Function<JsonNode, List<T>> candidates,
      Function<T, List<Statement>> render) {
    var present = Grants.of(found);
    var items = new LinkedHashSet<T>();
    var rendered = PolicyDocument.EMPTY;
    for (var statement : found.statements()) {
      var guess = candidates.apply(statement);
      var wanted =
          PolicyDocument.from(guess.stream().flatMap(it -> render.apply(it).stream()).toList());
      if (wanted.statements().stream().allMatch(present::imply)
          && !Grants.of(wanted).sameIn(new PolicyDocument(List.of(statement)), account).isEmpty()) {
        items.addAll(guess);
        rendered = rendered.plus(wanted);
      }
    }
    return new Carried<>(List.copyOf(items), without(found, rendered, account));
  }

  /** The statements of a policy that say more than some others do. */
  static PolicyDocument without(PolicyDocument found, PolicyDocument others, CloudAccount account) {
    var same = Grants.of(others).sameIn(found, account);
    return found.only(it -> !same.statements().contains(it));
  }

  /** Says of each statement that is not carried that it stays in its policy. */
  void reportRest(Draft draft, Instance holder, String policy) {
    for (var statement : rest.statements()) {
      draft.remark(
          Remark.Kind.OMISSION,
          holder,
          FoundStatement.nameOf(statement)
              + " stays in "
              + policy
              + ", since no field can say exactly the same");
    }
  }
}
