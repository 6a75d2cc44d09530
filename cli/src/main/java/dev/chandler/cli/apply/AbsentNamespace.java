package dev.chandler.cli.apply;

import dev.chandler.core.CommandFailure;

/**
 * A namespace that objects are meant for, and that is neither in the cluster nor in the files. It
 * cannot be assumed, since its labels decide what is admitted, shared and throwaway there.
 */
public record AbsentNamespace(String name) {
  public CommandFailure failure() {
    return new CommandFailure(
        "there is no namespace %s, in the cluster or in the files. Create it, or add its Namespace to the files, with the labels that it will have"
            .formatted(name));
  }
}
