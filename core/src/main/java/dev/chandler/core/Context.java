package dev.chandler.core;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/**
 * All that a blueprint may depend on besides its spec.
 *
 * @param saved what earlier blueprints asked to {@linkplain Blueprint#save save}
 */
public record Context(
    Address address,
    long generation,
    Map<Reference, Outputs> references,
    Map<String, String> saved) {
  public Outputs outputsOf(Reference reference) {
    return requireNonNull(
        references.get(reference), () -> reference + " is not among the references");
  }
}
