package dev.chandler.recipes.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.chandler.tofu.ProviderSources;
import java.util.List;
import java.util.Set;

/**
 * One resource instance of a module's state.
 *
 * @param module its module's address, which starts with {@code module.this}
 * @param provider as {@link #sourceOf} gives it
 * @param instance as a state file has it, with only the {@link #FIELDS}
 */
public record StateEntry(
    String module, String type, String name, String provider, ObjectNode instance) {

  /** OpenTofu's own provider. */
  static final String BUILT_IN = "terraform.io/builtin/terraform";

  /** OpenTofu works the rest out again, such as dependencies, and none of it is to be trusted. */
  private static final List<String> FIELDS =
      List.of("index_key", "schema_version", "attributes", "sensitive_attributes", "private");

  public StateEntry {
    instance = instance.deepCopy().retain(FIELDS);
  }

  /**
   * A provider's source, from any of the forms in which Terraform and OpenTofu have named a
   * configuration. Aliases are dropped, since the module says which one each resource has.
   */
  public static String sourceOf(String address) {
    var written =
        address.contains("[\"")
            ? address.replaceFirst("(?s).*provider\\[\"([^\"]*)\"].*", "$1")
            : address.contains("/")
                ? address
                : address.replaceFirst(".*provider[.]", "").replaceFirst("[.].*", "");
    return written.equals("terraform")
        ? BUILT_IN
        : ProviderSources.normal(written).replaceFirst("^-/", "hashicorp/");
  }

  public JsonNode attributes() {
    return instance.path("attributes");
  }

  /** The address as a plan writes it. */
  public String address() {
    var key = instance.path("index_key").toString().replace("${", "$${").replace("%{", "%%{");
    return module + "." + type + "." + name + (key.isEmpty() ? "" : "[" + key + "]");
  }

  String providerAddress() {
    var hasHost = CharMatcher.is('/').countIn(provider) > 1;
    return "provider[\"" + (hasHost ? "" : "registry.opentofu.org/") + provider + "\"]";
  }

  /**
   * Returns the entry without the tags that came from the old provider's {@code default_tags},
   * except those with these keys. The engine hides the tags that state lacks, and so they stay.
   */
  StateEntry withoutDefaultTags(Set<String> wanted) {
    if (!attributes().path("tags_all").isObject()) {
      return this;
    }
    var tags = JsonNodeFactory.instance.objectNode();
    attributes()
        .path("tags_all")
        .forEachEntry(
            (key, value) -> {
              if (wanted.contains(key) || attributes().path("tags").has(key)) {
                tags.set(key, value);
              }
            });
    var copy = instance.deepCopy();
    copy.withObjectProperty("attributes").set("tags_all", tags);
    if (!tags.isEmpty()) {
      copy.withObjectProperty("attributes").set("tags", tags);
    }
    return new StateEntry(module, type, name, provider, copy);
  }

  /** Leaves out the attributes, which may hold a password. */
  @Override
  public String toString() {
    return address();
  }
}
