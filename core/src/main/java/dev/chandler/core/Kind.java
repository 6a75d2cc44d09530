package dev.chandler.core;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns a spec into work. Every method but {@link #issue} is pure. */
public interface Kind<S> {
  /** The objects that must be Available first. Their outputs arrive in the {@link Context}. */
  List<Reference> references(S spec);

  /** What is wrong with the spec on its own, beyond what the CRD's schema can say. */
  List<Problem> problems(S spec);

  /**
   * The work for a spec that has no problems.
   *
   * @throws Failure if the spec does not fit what it refers to
   */
  Blueprint blueprint(S spec, Context context);

  /**
   * The blueprint that the Ledger was last advanced with, if it ever was.
   *
   * @param edits fields of the spec that take the place of those recorded
   */
  default Optional<Blueprint> lastBlueprint(
      Ledger ledger, Class<S> specType, Outputs edits, Map<Reference, Outputs> fresher) {
    return Optional.ofNullable(ledger.entry().basis())
        .map(
            basis -> {
              var spec = basis.spec().plus(edits).as(specType);
              return blueprint(
                  spec,
                  Context.of(
                      ledger,
                      0,
                      Maps.toMap(
                          references(spec), it -> fresher.getOrDefault(it, basis.outputsOf(it)))));
            });
  }

  /** Issues the short-lived files of a {@link Binding} that has a lease. */
  default Grant issue(Outputs lease, Tools tools) {
    throw new IllegalStateException(getClass().getSimpleName() + " makes no leases");
  }
}
