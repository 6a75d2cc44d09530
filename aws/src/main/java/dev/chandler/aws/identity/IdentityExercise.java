package dev.chandler.aws.identity;

import com.google.common.base.Ascii;
import dev.chandler.aws.PodClients;
import dev.chandler.core.kind.Exercise;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Checks that a pod acts as the role, and not as its node. */
record IdentityExercise() implements Exercise {
  @Override
  public String describe() {
    return "an IAM role";
  }

  @Override
  public Map<String, Object> spec(String name, Set<String> others) {
    return Map.of(
        "access",
        Stream.of("Bucket", "Queue", "Topic")
            .filter(others::contains)
            .map(it -> Map.of(Ascii.toLowerCase(it), name, "level", "ReadWrite"))
            .toList());
  }

  @Override
  public Map<String, Object> change() {
    return Map.of("overrides", Map.of("description", "Made by chandler doctor --exercise"));
  }

  @Override
  public void use(String cloudName, Map<String, String> binding) {
    var pod = PodClients.fromEnvironment();
    var caller = pod.aws().sts(pod.connection()).getCallerIdentity().arn();
    if (!caller.contains(":assumed-role/" + cloudName + "/")) {
      throw new IllegalStateException(
          "the pod acts as " + caller + ", and not as role " + cloudName);
    }
  }
}
