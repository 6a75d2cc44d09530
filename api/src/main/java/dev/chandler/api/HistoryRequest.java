package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the operator for the history of an object, which may have been deleted. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@JsonClassDescription(
    "Asks for an object's history, and changes nothing. chandler history makes one, and it is removed within minutes.")
public final class HistoryRequest extends CustomResource<HistoryRequest.Spec, HistoryRequest.Answer>
    implements Namespaced {
  public static final String PLURAL = "historyrequests";

  @Override
  @Required
  public Spec getSpec() {
    return super.getSpec();
  }

  /** The object. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Spec(
      @Required
          @Size(max = 63)
          @JsonPropertyDescription(
              "The object's kind. Only a request in Chandler's own namespace may name a cluster-scoped one.")
          String kind,
      @Required
          @Pattern(Api.OBJECT_NAME)
          @Size(max = Api.MAX_NAME_LENGTH)
          @JsonPropertyDescription("The object's name.")
          String name,
      @Pattern(AddonSpec.DNS_LABEL)
          @Size(max = 63)
          @JsonPropertyDescription(
              "Reads from the namespaces that have had this name, deleted ones included. Only a request in Chandler's own namespace may set it. Default: the request's namespace alone.")
          @Nullable String inNamespace) {}

  /**
   * The request's status, which the operator writes once.
   *
   * @param entries oldest first
   * @param dropped how many entries have been dropped to keep the history small
   * @param error why there is no answer; empty if there is one
   */
  public record Answer(List<HistoryEntry> entries, int dropped, String error) {
    public static Answer refused(String error) {
      return new Answer(List.of(), 0, error);
    }
  }
}
