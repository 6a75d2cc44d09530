package dev.chandler.runtime.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CaRotationTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration YEAR = Duration.ofDays(365);

  @Test
  void overYearsWhatSignsWasTrustedBeforeAndIsTrustedUntilItExpires() {
    var authorities = CaRotation.begin(START, YEAR);
    var signers = new HashSet<KeyAndCertificate>();
    for (var now = START;
        now.isBefore(START.plus(YEAR.multipliedBy(2)));
        now = now.plus(Duration.ofDays(7))) {
      var published = authorities.bundle();
      authorities =
          CaRotation.read(authorities.advanced(now, YEAR).published(now).stored()).orElseThrow();
      signers.add(authorities.current());

      assertThat(published).contains(authorities.current().certificate());
      assertThat(authorities.current().expiry()).isAfter(now.plus(YEAR.dividedBy(2)));
      for (var signer : signers) {
        assertThat(
                signer.expiry().isBefore(now)
                    || authorities.bundle().contains(signer.certificate()))
            .isTrue();
      }
    }
    assertThat(signers).hasSizeBetween(5, 7);
    assertThat(authorities.retired()).hasSizeLessThan(3);
  }

  @Test
  void theNextDoesNotSignUntilItHasBeenPublishedAndHasSettled() {
    var due = START.plus(Duration.ofDays(200));
    var waiting = CaRotation.begin(START, YEAR).advanced(due, YEAR);
    var later = due.plus(Duration.ofDays(30));

    assertThat(waiting.advanced(later, YEAR)).isEqualTo(waiting);
    assertThat(waiting.published(later).advanced(later.plusSeconds(599), YEAR).current())
        .isEqualTo(waiting.current());
    assertThat(waiting.published(later).advanced(later.plusSeconds(600), YEAR).current())
        .isEqualTo(waiting.next().orElseThrow());
  }

  @Test
  void afterEverythingHasExpiredItStartsAgain() {
    var late = START.plus(YEAR.multipliedBy(3));

    assertThat(CaRotation.begin(START, YEAR).advanced(late, YEAR).current().expiry())
        .isEqualTo(late.plus(YEAR));
  }

  @Test
  void anRsaAuthorityIsSucceededByAnEllipticOneAndEachSigns() throws Exception {
    var rsa = CertificateAuthority.create("chandler-webhook", START, YEAR).root();
    var stored =
        CaRotation.read(Map.of("ca.crt", rsa.certificate(), "ca.key", rsa.key()))
            .orElseThrow()
            .advanced(START.plus(YEAR.dividedBy(2)), YEAR)
            .stored();
    var elliptic = CaRotation.read(stored).orElseThrow().next().orElseThrow();

    for (var each : Map.of("RSA", rsa, "EC", elliptic).entrySet()) {
      var issued = new CertificateAuthority(each.getValue()).issueServer("webhook.example.svc");
      issued.x509().verify(each.getValue().x509().getPublicKey());
      assertThat(issued.privateKey().getAlgorithm()).isEqualTo(each.getKey());
    }
  }

  @Test
  void opensASecretThatHasOnlyATenYearAuthorityAndNoDamagedOne() {
    var root = CertificateAuthority.create("chandler-webhook", START, Duration.ofDays(3650)).root();
    var stored = Map.of("ca.crt", root.certificate(), "ca.key", root.key());

    assertThat(CaRotation.read(stored).orElseThrow().advanced(START, YEAR).stored())
        .isEqualTo(stored);
    assertThat(CaRotation.read(Map.of("ca.crt", root.certificate(), "ca.key", "cut off")))
        .isEmpty();
  }
}
