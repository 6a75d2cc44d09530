package dev.chandler.install.doctor;

import dev.chandler.aws.permissions.ReadResult;
import dev.chandler.install.doctor.Finding.Verdict;
import dev.chandler.operator.command.ClusterOptions;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** One named check of one subject. Its methods create the check's findings. */
record Check(String name, String subject) {
  Finding passed(String message) {
    return new Finding(name, subject, Verdict.PASSED, message, null);
  }

  Finding warning(String message, String fix) {
    return new Finding(name, subject, Verdict.WARNING, message, fix);
  }

  Finding failed(String message, String fix) {
    return new Finding(name, subject, Verdict.FAILED, message, fix);
  }

  Finding notChecked(String why, String fix) {
    return new Finding(name, subject, Verdict.NOT_CHECKED, why, fix);
  }

  /**
   * Runs a check against the cluster. A denied read is reported as not checked, and any other API
   * error as a failure.
   */
  List<Finding> inCluster(Supplier<List<Finding>> look) {
    try {
      return look.get();
    } catch (KubernetesClientException e) {
      var said = ClusterOptions.describe(e);
      return List.of(
          e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
              ? notChecked(said, "Run this as someone who has that permission.")
              : failed(said, "Fix the problem that the API server reports, and run this again."));
    }
  }

  <T> Finding inAws(ReadResult<T> answer, Function<T, Finding> found, Supplier<Finding> absent) {
    return switch (answer) {
      case ReadResult.Found<T>(var value) -> found.apply(value);
      case ReadResult.Absent<T> _ -> absent.get();
      case ReadResult.Unknown<T> unknown -> unanswered(unknown);
    };
  }

  Finding unanswered(ReadResult.Unknown<?> answer) {
    return notChecked(
        answer.why(),
        answer.denied()
            ? "Run this with AWS credentials that have that permission."
            : "Run this with working AWS credentials, where AWS can be reached.");
  }
}
