package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A spec whose resource has a policy of its own: a Bucket's, a Queue's or a Topic's. */
public interface PolicySpec extends KeyedSpec, SharedSpec {
  @Nullable Sharing sharedWith();

  @Size(max = 15)
  @JsonPropertyDescription(
      "Further statements of its policy, for principals in the Account's allowedPrincipals. Default: none.")
  List<PolicyStatement> statements();

  @Override
  default @Nullable NamespaceSelector sharedNamespaces() {
    var sharing = sharedWith();
    return sharing == null
        ? null
        : new NamespaceSelector(sharing.matchLabels(), sharing.matchExpressions());
  }
}
