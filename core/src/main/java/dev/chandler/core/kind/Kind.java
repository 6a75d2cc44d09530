package dev.chandler.core.kind;

import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import java.util.List;

/**
 * Turns a spec into the work that brings it about. These methods do no I/O: a kind hands its
 * gateways to its steps, which use them when they run.
 *
 * <p>A kind gets each optional behaviour by also implementing another interface of this package.
 */
public interface Kind<S> {
  /**
   * The objects that must be Available first. Their outputs arrive in the {@link BlueprintContext}.
   * For an object that is not Chandler's, such as a Secret, an {@link ObjectSnapshot} arrives.
   */
  List<Reference> references(S spec);

  /**
   * What is wrong with the spec, beyond what the CRD's schema catches. This also checks a Preset's
   * defaults.
   */
  List<Problem> problems(S spec);

  /**
   * What is wrong with a whole object. Override it for rules that a Preset's defaults need not
   * meet.
   */
  default List<Problem> problems(String name, S spec) {
    return problems(spec);
  }

  /**
   * The blueprint for a spec that has no problems.
   *
   * @throws Failure if the spec does not fit the objects that it refers to
   */
  Blueprint blueprint(S spec, BlueprintContext context);
}
