package dev.chandler.core;

import java.util.function.Function;

/**
 * A named function that builds a step from the outputs of the earlier stages. The name is a key in
 * the Ledger.
 */
public record Stage(String name, Function<Outputs, Step> step) {}
