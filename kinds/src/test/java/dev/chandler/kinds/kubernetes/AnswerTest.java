package dev.chandler.kinds.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import org.junit.jupiter.api.Test;

class AnswerTest {
  @Test
  void aNamespaceThatIsGoingIsKnownByItsCauseAndNotByItsWords() {
    var quoted = "{\"message\": \"Invalid value: being terminated\"}";
    var caused = "{\"details\": {\"causes\": [{\"reason\": \"NamespaceTerminating\"}]}}";

    assertThat(new Answer("Service web", 422, quoted).failure().reason())
        .isEqualTo(Reason.ClusterRefused);
    assertThat(new Answer("Service web", 403, caused).failure().isTemporary()).isTrue();
  }

  @Test
  void aPolicysDenialIsNoReasonToOverwrite() {
    var denied = "{\"details\": {\"causes\": [{\"message\": \"denied\"}]}}";

    assertThat(new Answer("Secret web", 422, denied).namesInvalidField()).isFalse();
  }
}
