package dev.chandler.core;

import java.util.function.Function;

/** A named function from the outputs so far to a step. The name is a key in the Ledger. */
public record Stage(String name, Function<Outputs, Step> step) {}
