package dev.chandler.tofu.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.chandler.manifests.document.SourceFile;
import dev.chandler.tofu.hcl.Attribute;
import dev.chandler.tofu.hcl.Outline;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An OpenTofu module that has passed {@link ModuleInspection}. This record is stored in Ledgers, so
 * components may be added but not changed.
 *
 * @param files each file's bytes, as ISO 8859-1, by path
 * @param path the module's folder within {@code files}; empty for the top folder
 * @param resources the addresses of the module's resource blocks, including those of its submodules
 * @param types the types that it uses, in the form that {@link dev.chandler.tofu.ModuleCall} takes
 * @param provisioned the addresses, with no index, of the resource blocks that have a provisioner
 */
public record ModulePackage(
    Map<String, String> files,
    String path,
    Map<String, Variable> variables,
    List<String> outputs,
    List<String> resources,
    List<String> types,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ProviderNeed> providers,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> provisioned) {
  /** What the paths of the files of children from other sources start with. */
  public static final String CHILDREN = "chandler-children/";

  public ModulePackage {
    providers = requireNonNullElse(providers, List.of());
    provisioned = requireNonNullElse(provisioned, List.of());
  }

  /**
   * A provider that the module or one of its submodules names.
   *
   * @param source in the form that {@link dev.chandler.tofu.ProviderSources#normal} gives
   * @param versions all their version constraints, separated by commas; empty if there is none
   * @param aliases the top module's {@code configuration_aliases}, such as {@code aws.replica}
   */
  public record ProviderNeed(String source, String versions, List<String> aliases) {
    public boolean allows(String version) {
      return new VersionConstraint(versions).allows(version);
    }
  }

  /**
   * An input variable. Its type is HCL code, which {@link dev.chandler.tofu.hcl.TypeConstraint}
   * parses.
   */
  public record Variable(
      String type,
      boolean required,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean ephemeral) {}

  /** The attributes of the top module's blocks of one type, by label, after any overrides. */
  public Map<String, Map<String, Attribute>> declarations(String type) {
    var attributes = new TreeMap<String, Map<String, Attribute>>();
    for (var file : configuration()) {
      var text = new String(requireNonNull(files.get(file)).getBytes(ISO_8859_1), UTF_8);
      Outline.of(new SourceFile(file, text))
          .blocks(type)
          .forEach(
              it ->
                  attributes
                      .computeIfAbsent(it.label(0), _ -> new HashMap<>())
                      .putAll(it.attributes()));
    }
    return attributes;
  }

  /** The paths of the top module's configuration files, with its override files last. */
  private List<String> configuration() {
    return files.keySet().stream()
        .filter(it -> FileTree.folderOf(it).equals(path) && ConfigurationFile.isConfiguration(it))
        .sorted(Comparator.comparing(ConfigurationFile::isOverride).thenComparing(it -> it))
        .toList();
  }

  @Override
  public String toString() {
    return "ModulePackage" + files.keySet();
  }
}
