package dev.chandler.importers.estate;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.files.ManifestReader;
import dev.chandler.operator.kinds.AllKinds;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Makes sure that no manifest is printed which {@code chandler validate} would refuse. A field that
 * is refused is left out, since an adopted resource keeps what its spec does not state.
 */
record DraftCheck(Drafts drafts) {

  private static final ManifestReader READER = new ManifestReader(AllKinds.OFFLINE, List.of());

  /** Without one of these fields, the object would be about another resource, or need a change. */
  private static final Set<String> ESSENTIAL =
      Set.of(
          "account",
          "region",
          "name",
          "adopt",
          "roleArn",
          "engine",
          "replicaOf",
          "kafkaCluster",
          "passwordSecret",
          "recipe",
          "stateSecret",
          "inputs");

  private static final Pattern ITEM =
      Pattern.compile("spec[.](statements|trust|policies|access)\\[(\\d+)]");

  /** Leaves out what is refused, or else drops the object. */
  void repair(Draft draft) {
    for (var errors = errorsOf(draft); !errors.isEmpty(); errors = errorsOf(draft)) {
      var error = errors.getFirst();
      var problem = error.field() + ": " + error.message();
      if (!leaveOut(draft.spec(), error.field())) {
        drafts.drop(draft, "no " + draft.kind() + " can describe it: " + problem);
        return;
      }
      draft.remark(
          Remark.Kind.OMISSION, "stays as it is in AWS, since a manifest cannot have " + problem);
    }
  }

  private static List<InputError> errorsOf(Draft draft) {
    return READER.check(new Document("", draft.manifest(), Map.of()));
  }

  /** Of a map, or a list whose items do not depend on each other, only one item is left out. */
  private static boolean leaveOut(ObjectNode spec, String path) {
    var field = path.replaceFirst("^spec[.]", "").replaceFirst("(?s)[.\\[].*", "");
    if (!path.startsWith("spec.") || ESSENTIAL.contains(field)) {
      return false;
    }
    if (field.matches("tags|overrides") && spec.get(field) instanceof ObjectNode map) {
      var rest = path.substring(Math.min(path.length(), ("spec." + field + ".").length()));
      if (map.remove(map.has(rest) ? rest : rest.replaceFirst("(?s)[.\\[].*", "")) != null) {
        return true;
      }
    }
    var item = ITEM.matcher(path);
    if (item.lookingAt() && spec.get(field) instanceof ArrayNode list) {
      var _ = list.remove(Integer.parseInt(item.group(2)));
      if (!list.isEmpty()) {
        return true;
      }
    }
    return spec.remove(field) != null;
  }
}
