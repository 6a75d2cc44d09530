package dev.chandler.core.kind;

import dev.chandler.core.Outputs;
import java.util.List;
import java.util.Optional;

/** A kind that defines what the objects of a {@link TemplateInstance} kind create. */
public interface Template<S> extends Kind<S> {
  /**
   * Sentences for a plan that describe the template's changes which no instance's own plan would
   * show.
   */
  List<String> describeChange(Optional<Outputs> before, Outputs after);

  /**
   * The output and status field that lists what the template has resolved once, if it has one. The
   * status restores it as {@link dev.chandler.core.LedgerFact#FORGOTTEN_PINS}.
   */
  default Optional<String> pinsField() {
    return Optional.empty();
  }

  /** The outputs that a spec would have, for a check with no cluster. Empty if they are unknown. */
  default Optional<Outputs> outputsWithoutCluster(S spec) {
    return Optional.empty();
  }

  /** The command that lists the instances, for messages. */
  String listInstancesCommand();
}
