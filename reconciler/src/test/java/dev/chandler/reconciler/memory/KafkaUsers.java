package dev.chandler.reconciler.memory;

import static java.util.stream.Collectors.joining;

import dev.chandler.api.KafkaUserSpec;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.manifests.ReferenceResolver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A scripted kind with both an access list and one password at a time. A Bucket stands for its
 * cluster, and its setting {@code access} lists the prefixes of its topics.
 */
record KafkaUsers(ScriptedCloud cloud)
    implements ScriptedKinds.InCloud<KafkaUserSpec>,
        GrantsAccess<KafkaUserSpec>,
        HasPassword<KafkaUserSpec> {
  @Override
  public List<Reference> references(KafkaUserSpec spec) {
    return List.of(ReferenceResolver.accountOf(spec), new Reference("Bucket", spec.kafkaCluster()));
  }

  @Override
  public boolean isEssential(Reference reference) {
    return true;
  }

  @Override
  public Set<String> accessFields() {
    return Set.of("topics");
  }

  @Override
  public Map<String, String> settings(KafkaUserSpec spec, BlueprintContext context) {
    return Map.of(
        "access", spec.topics().stream().map(KafkaUserSpec.Topics::prefix).collect(joining(",")));
  }

  @Override
  public List<Stage> laterStages(String name, BlueprintContext context) {
    return PasswordSteps.of(cloud, name, context.password(), false);
  }

  @Override
  public Optional<PasswordRules> passwordRules(KafkaUserSpec spec) {
    return Optional.of(
        new PasswordRules(ScriptedKinds.FORM, spec.passwordSecret(), null, "password", null, null));
  }
}
