package dev.chandler.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Reads the CRDs that the build generates from the kinds' classes. */
public final class Crds {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Crds() {}

  /** The CRD of a kind, with the kind's own {@linkplain StatusField status fields}. */
  public static ObjectNode of(Class<? extends HasMetadata> type) {
    var crd = generated(HasMetadata.getPlural(type));
    crd.withObject("/spec/names").putArray("shortNames").add(shortName(type));
    // A kind that is wherever its server is has no spec.region, and inherits a rule about it.
    if (schemaIn(crd).at("/properties/spec/properties/region").isMissingNode()
        && schemaIn(crd).get("x-kubernetes-validations") instanceof ArrayNode rules) {
      rules.removeIf(it -> it.path("fieldPath").asText().equals(".spec.region"));
    }
    keepOnlyDeclaredDefaults(schemaIn(crd).at("/properties/spec"));
    // Otherwise, removing a label from the selector would leave no time in managedFields.
    if (schemaIn(crd).at("/properties/spec/properties/ephemeral/properties/namespaces")
        instanceof ObjectNode selector) {
      selector.put("x-kubernetes-map-type", "atomic");
    }
    if (ChandlerObject.class.isAssignableFrom(type)) {
      var status = schemaIn(crd).withObject("/properties/status");
      // Because of Status.fields, the generator allows any field in the status. Undo that.
      status.remove("x-kubernetes-preserve-unknown-fields");
      for (var field : type.getAnnotationsByType(StatusField.class)) {
        var schema = status.withObjectProperty("properties").putObject(field.name());
        schema.put("description", field.description());
        if (field.like().isEmpty()) {
          schema.put("type", "string");
        } else {
          var list = "/properties/spec/properties/" + field.like().replace(".", "/properties/");
          schema.put("type", "array").set("items", schemaIn(crd).at(list + "/items").deepCopy());
        }
      }
    }
    return crd;
  }

  /**
   * Makes an object with no spec the same as one with an empty spec. The generator reads the spec's
   * default into its record, and so adds every built-in default. The API server would store those
   * as if the user had written them, where they would hide a Preset's and count as an explicit
   * {@code Retain}.
   */
  private static void keepOnlyDeclaredDefaults(JsonNode spec) {
    if (spec.get("default") instanceof ObjectNode defaults) {
      defaults
          .properties()
          .removeIf(it -> !spec.path("properties").path(it.getKey()).has("default"));
    }
  }

  /**
   * A kind's short name, such as {@code chbucket}. Other operators also have kinds named Bucket and
   * Database, so the prefix gives each kind a name that means only Chandler's.
   */
  public static String shortName(Class<? extends HasMetadata> type) {
    return "ch" + HasMetadata.getSingular(type);
  }

  /** The part of a CRD that is the schema of a whole object. */
  public static ObjectNode schemaIn(ObjectNode crd) {
    return crd.withObject("/spec/versions/0/schema/openAPIV3Schema");
  }

  private static ObjectNode generated(String plural) {
    var path = "/META-INF/fabric8/" + plural + "." + Api.GROUP + "-v1.yml";
    try (var in = requireNonNull(Crds.class.getResourceAsStream(path), path)) {
      return JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromInputStream(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
