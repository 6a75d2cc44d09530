package dev.chandler.install.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.install.doctor.Finding.Verdict;
import dev.chandler.runtime.tls.CertificateAuthority;
import io.fabric8.kubernetes.api.model.APIResourceListBuilder;
import io.fabric8.kubernetes.client.VersionInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a sandbox cannot be made to show: another version, or another date. */
class JudgementTest {
  private static final Check CHECK = new Check("check", "subject");
  private static final Instant MADE = Instant.parse("2026-01-01T00:00:00Z");
  private static final String AUTHORITY = authority();

  private static String authority() {
    return CertificateAuthority.create("test", MADE, Duration.ofDays(365)).root().certificate();
  }

  @ParameterizedTest
  @CsvSource({"29+, FAILED", "30, PASSED", "34+, PASSED", "'', NOT_CHECKED"})
  void kubernetesMustHaveSchedulingGates(String minor, Verdict verdict) {
    var version = new VersionInfo.Builder().withMajor("1").withMinor(minor).build();

    assertThat(ApiChecks.judged(CHECK, version).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({
    "240, PASSED, is trusted until",
    "245, FAILED, has not been renewed",
    "366, FAILED, expired at"
  })
  void aCertificateMustHaveAThirdLeft(int day, Verdict verdict, String message) {
    var finding =
        WebhookChecks.judged(CHECK, AUTHORITY, List.of(AUTHORITY), MADE.plus(Duration.ofDays(day)));

    assertThat(finding.verdict()).isEqualTo(verdict);
    assertThat(finding.message()).startsWith(message);
  }

  @Test
  void eachApiThatIsNotServedIsNamed() {
    var withoutPolicies =
        new APIResourceListBuilder()
            .addNewResource()
            .withName("mutatingwebhookconfigurations")
            .endResource()
            .build();

    var finding =
        ApiChecks.judged(CHECK, group -> group.startsWith("admission") ? withoutPolicies : null);

    assertThat(finding.verdict()).isEqualTo(Verdict.FAILED);
    assertThat(finding.message())
        .contains("validatingadmissionpolicies in admissionregistration.k8s.io/v1", "leases in")
        .doesNotContain("mutatingwebhookconfigurations");
    assertThat(finding.fix()).contains("Upgrade Kubernetes");
  }

  @Test
  void everyWebhookMustTrustTheAuthority() {
    var other = authority();

    assertThat(WebhookChecks.judged(CHECK, AUTHORITY, List.of(other + AUTHORITY), MADE).verdict())
        .isEqualTo(Verdict.PASSED);
    assertThat(WebhookChecks.judged(CHECK, AUTHORITY, List.of(AUTHORITY, other), MADE).message())
        .contains("caBundle lacks");
    assertThat(WebhookChecks.judged(CHECK, "damaged", List.of(AUTHORITY), MADE).message())
        .contains("holds no authority");
  }
}
