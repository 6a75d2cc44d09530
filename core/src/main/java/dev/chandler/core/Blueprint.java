package dev.chandler.core;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The work for one object.
 *
 * @param save choices that must never change, such as a derived name; they are in the Ledger before
 *     the first stage starts
 * @param known the outputs that need no stage; each stage adds to them
 * @param binding what pods get, from the final outputs; empty if the kind has no Secret
 */
public record Blueprint(
    Map<String, String> save,
    Outputs known,
    List<Stage> stages,
    Function<Outputs, Optional<Binding>> binding) {}
