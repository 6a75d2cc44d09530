package dev.chandler.addons.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import org.junit.jupiter.api.Test;

class ApiResponseTest {
  @Test
  void aNamespaceThatIsGoingIsKnownByItsCauseAndNotByItsWords() {
    var quoted = "{\"message\": \"Invalid value: being terminated\"}";
    var caused = "{\"details\": {\"causes\": [{\"reason\": \"NamespaceTerminating\"}]}}";

    assertThat(new ApiResponse("Service web", 422, quoted).failure().reason())
        .isEqualTo(Reason.ClusterRefused);
    assertThat(new ApiResponse("Service web", 403, caused).failure().isTemporary()).isTrue();
  }

  @Test
  void aPolicysDenialIsNoReasonToOverwrite() {
    var denied = "{\"details\": {\"causes\": [{\"message\": \"denied\"}]}}";

    assertThat(new ApiResponse("Secret web", 422, denied).namesInvalidField()).isFalse();
  }
}
