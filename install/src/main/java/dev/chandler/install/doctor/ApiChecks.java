package dev.chandler.install.doctor;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.VersionInfo;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that the cluster is new enough, and serves the APIs that Chandler uses. */
public record ApiChecks(KubernetesClient client) {
  /** Scheduling gates and admission policies are stable from 1.30. */
  private static final int OLDEST_MINOR = 30;

  private static final Map<String, List<String>> NEEDED =
      Map.of(
          "v1", List.of("serviceaccounts/token"),
          "apps/v1", List.of("deployments"),
          "apiextensions.k8s.io/v1", List.of("customresourcedefinitions"),
          "coordination.k8s.io/v1", List.of("leases"),
          "policy/v1", List.of("poddisruptionbudgets"),
          "admissionregistration.k8s.io/v1",
              List.of(
                  "mutatingwebhookconfigurations",
                  "validatingadmissionpolicies",
                  "validatingadmissionpolicybindings"));

  /**
   * Checks the version. Returns whether the cluster answered, since nothing more can be checked if
   * it did not.
   */
  public boolean version(Consumer<Finding> report) {
    var check = new Check("kubernetes", String.valueOf(client.getMasterUrl()));
    try {
      report.accept(judged(check, client.getKubernetesVersion()));
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
        report.accept(
            check.notChecked(
                ClusterOptions.describe(e), "Run this as someone who has that permission."));
        return true;
      }
      report.accept(
          check.failed(
              ClusterOptions.describe(e),
              "Nothing else has been checked. See that kubectl version works with this context."));
      return false;
    }
  }

  /** Checks a version number. EKS reports its minor version in the form {@code 31+}. */
  static Finding judged(Check check, VersionInfo version) {
    var digits = CharMatcher.inRange('0', '9');
    var minor = Ints.tryParse(digits.retainFrom(Strings.nullToEmpty(version.getMinor())));
    var said = "version " + version.getGitVersion();
    if (minor == null) {
      return check.notChecked(
          said + " has no number", "See that it is 1." + OLDEST_MINOR + " or later.");
    }
    return minor < OLDEST_MINOR
        ? check.failed(
            said + " is too old", "Upgrade Kubernetes to 1." + OLDEST_MINOR + " or later.")
        : check.passed(said);
  }

  public List<Finding> apis() {
    var check = new Check("apis", "Kubernetes");
    return check.inCluster(() -> List.of(judged(check, client::getApiResources)));
  }

  /**
   * Checks the served APIs. {@code discovery} returns null for a group and version that is not
   * served.
   */
  static Finding judged(Check check, Function<String, @Nullable APIResourceList> discovery) {
    var missing =
        NEEDED.entrySet().stream()
            .flatMap(it -> missing(it, discovery.apply(it.getKey())))
            .sorted()
            .toList();
    return missing.isEmpty()
        ? check.passed("serves all that Chandler uses")
        : check.failed(
            "does not serve " + String.join(", ", missing),
            "Upgrade Kubernetes, or turn these on in the API server's --runtime-config.");
  }

  private static Stream<String> missing(
      Map.Entry<String, List<String>> group, @Nullable APIResourceList served) {
    return group.getValue().stream()
        .filter(
            name ->
                served == null
                    || served.getResources().stream().noneMatch(it -> it.getName().equals(name)))
        .map(name -> name + " in " + group.getKey());
  }
}
