package dev.chandler.addons.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Action;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretMaskTest {
  private static final String SECRET = "Hunter2  and more";
  private final SecretMask mask = new SecretMask(List.of(SECRET));

  @ParameterizedTest
  @ValueSource(strings = {"", "a:", "user:", "bob:", "robot:"})
  void hidesASecretInsideALongerTextInBase64(String before) {
    var encoded = Base64.getEncoder().encodeToString((before + SECRET + "@db").getBytes(UTF_8));

    assertThat(mask.isIn(encoded)).isTrue();
    assertThat(mask.over(encoded).replace("(sensitive)", ""))
        .hasSizeLessThan(encoded.length() - 20);
  }

  @Test
  void hidesItInTheNamesAndKeysOfAPlan() {
    var action =
        new Action(
            Action.Verb.UPDATE,
            "ConfigMap web/" + SECRET,
            false,
            List.of(new Action.Difference("data." + SECRET, "", "1", false)));

    var plan = mask.plan(() -> Plan.of(List.of(action), () -> Outputs.NONE));

    assertThat(Json.write(plan.change())).contains("ConfigMap web/").doesNotContain("unter2");
  }

  @Test
  void hidesItInLowerCaseAndWithItsSpacesJoined() {
    assertThat(mask.over("hunter2  and more, Hunter2 and more")).doesNotContain("unter2");
  }
}
