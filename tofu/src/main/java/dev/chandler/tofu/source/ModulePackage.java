package dev.chandler.tofu.source;

import java.util.List;
import java.util.Map;

/**
 * An OpenTofu module that has passed {@link ModuleInspection}. This record is stored in Ledgers, so
 * components may be added but not changed.
 *
 * @param files each file's bytes, as ISO 8859-1, by path
 * @param path the module's folder within {@code files}; empty for the top folder
 * @param resources the addresses of the module's resource blocks, including those of its submodules
 * @param types the types that it uses, in the form that {@link dev.chandler.tofu.ModuleCall} takes
 */
public record ModulePackage(
    Map<String, String> files,
    String path,
    Map<String, Variable> variables,
    List<String> outputs,
    List<String> resources,
    List<String> types) {

  /**
   * An input variable. Its type is HCL code, which {@link dev.chandler.tofu.hcl.TypeConstraint}
   * parses.
   */
  public record Variable(String type, boolean required) {}

  @Override
  public String toString() {
    return "ModulePackage" + files.keySet();
  }
}
