package dev.chandler.tofu.source;

import java.util.List;
import java.util.Map;

/**
 * A module that has passed {@link ModuleInspection}. It is stored in Ledgers: add to it, and change
 * nothing.
 *
 * @param files the bytes of each, as ISO 8859-1, by its path
 * @param path the module's folder among them; empty for the top
 * @param resources the addresses of its resource blocks, those of its submodules too
 * @param types as {@link dev.chandler.tofu.ModuleCall} takes them
 */
public record ModulePackage(
    Map<String, String> files,
    String path,
    Map<String, Variable> variables,
    List<String> outputs,
    List<String> resources,
    List<String> types) {

  /** The type is code, which {@link dev.chandler.tofu.hcl.TypeConstraint} reads. */
  public record Variable(String type, boolean required) {}

  @Override
  public String toString() {
    return "ModulePackage" + files.keySet();
  }
}
