package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.chandler.api.IdentitySpec.Condition;
import dev.chandler.api.IdentitySpec.Effect;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of a resource's own policy. Chandler fills in the resource's ARN. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PolicyStatement(
    @JsonPropertyDescription("Default: Allow. A Deny never applies to the Account's own role.")
        Effect effect,
    @Required
        @Size(min = 1, max = 20)
        @JsonPropertyDescription(
            "Whom it is about: AWS account ids, ARNs of roles or users, organization ids, services such as events.amazonaws.com, or * for everyone.")
        List<String> principals,
    @Required
        @Size(min = 1, max = 50)
        @JsonPropertyDescription("IAM actions of the resource's service, such as s3:GetObject.")
        List<String> actions,
    @Size(min = 1, max = 1024)
        @JsonPropertyDescription(
            "For a bucket only: limits the statement, and any listing in it, to the objects under this prefix. Default: the bucket and all its objects.")
        @Nullable String prefix,
    @Size(max = 8) @JsonPropertyDescription("Conditions that must all be true. Default: none.")
        List<Condition> conditions) {

  public PolicyStatement {
    effect = requireNonNullElse(effect, Effect.Allow);
    conditions = requireNonNullElse(conditions, List.of());
  }
}
