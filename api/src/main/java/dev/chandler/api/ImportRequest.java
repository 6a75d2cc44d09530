package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks the operator to read existing resources that the request's namespace may adopt. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@JsonClassDescription(
    "Asks for the settings of resources that the namespace may adopt, and changes nothing. chandler import aws makes one, and it is removed within minutes.")
public final class ImportRequest extends CustomResource<ImportRequest.Spec, ImportRequest.Answer>
    implements Namespaced {
  public static final String PLURAL = "importrequests";

  /** What a name may have. It has no colon, so that it is never an ARN or a URL. */
  public static final String NAME = "^[A-Za-z0-9_+=,.@/#-]+$";

  @Override
  @Required
  public Spec getSpec() {
    return super.getSpec();
  }

  /** Which resources to read: one by its kind and name, or all that have some tags. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Spec(
      @Required @Size(min = 1, max = 253) @JsonPropertyDescription("The Account to read in.")
          String account,
      @Pattern(CloudSpec.REGION)
          @Size(max = 32)
          @JsonPropertyDescription("The AWS region. Default: the Account's.")
          @Nullable String region,
      @Size(max = 63)
          @JsonPropertyDescription("A kind, or a built-in Recipe. Default, with tags: all of them.")
          @Nullable String kind,
      @Pattern(NAME) @Size(max = 512) @JsonPropertyDescription("The resource's name in the cloud.")
          @Nullable String name,
      @Size(max = 20) @JsonPropertyDescription("Tags that each resource must have.")
          Map<String, String> tags,
      @Size(max = 600) @JsonPropertyDescription("The status.next of the request for the last page.")
          @Nullable String after) {
    public Spec {
      tags = requireNonNullElse(tags, Map.of());
    }

    public Spec continuing(String next) {
      return new Spec(account, region, kind, name, tags, next);
    }
  }

  /**
   * The request's status, which the operator writes once. It holds nothing secret.
   *
   * @param account as much of the Account's spec as an import needs, as JSON
   * @param unread why some resources that the namespace may adopt could not be read
   * @param next where the next page starts; empty on the last page
   * @param error why there is no answer; empty if there is one
   */
  public record Answer(
      List<Found> resources, String account, List<String> unread, String next, String error) {
    public Answer {
      resources = requireNonNullElse(resources, List.of());
      account = requireNonNullElse(account, "");
      unread = requireNonNullElse(unread, List.of());
      next = requireNonNullElse(next, "");
      error = requireNonNullElse(error, "");
    }

    public static Answer refused(String error) {
      return new Answer(List.of(), "", List.of(), "", error);
    }
  }

  /**
   * One resource, or one of its settings.
   *
   * @param type the AWS provider's name for its type
   * @param attributes the provider's attributes, as JSON
   */
  public record Found(String type, String name, String attributes) {}
}
