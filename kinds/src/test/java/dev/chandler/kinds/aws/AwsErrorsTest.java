package dev.chandler.kinds.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Patience;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsErrorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "api error Throttling: Rate exceeded | Retrying",
        "https response error StatusCode: 503, RequestID: 1, api error SlowDown | Retrying",
        "api error MalformedPolicy: Invalid principal in policy | WaitingForCloud",
        "reading S3 Bucket (a): couldn't find resource | WaitingForCloud",
        "StatusCode: 403, RequestID: 1, api error AccessDenied: not authorized | CloudRefused",
        "StatusCode: 409, api error LimitExceeded: Cannot exceed quota for RolesPerAccount | CloudRefused"
      })
  void classesByWhatWouldHelp(String error, Reason expected) {
    var progress = AwsErrors.triage(error, false).progress(new Patience(InstantSource.system()));

    assertThat(
            progress instanceof Progress.Waiting waiting
                ? waiting.reason()
                : ((Progress.Stalled) progress).reason())
        .isEqualTo(expected);
  }

  @Test
  void dropsWhatDiffersOnEveryCall() {
    assertThat(
            AwsErrors.triage(
                    "StatusCode: 403, RequestID: 4442587F, HostID: aGk=, api error AccessDenied",
                    false)
                .message())
        .isEqualTo("StatusCode: 403, api error AccessDenied");
  }
}
