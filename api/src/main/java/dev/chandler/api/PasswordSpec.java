package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The spec of a kind that has a password. */
public interface PasswordSpec extends CloudSpec {
  String DURATION = "^[1-9][0-9]{0,4}[smhd]$";

  @Pattern(DURATION)
  @JsonPropertyDescription(
      "Changes a generated password this often, such as 30d or 12h. Default: only on chandler rotate.")
  @Nullable String rotateEvery();

  default @Nullable Duration rotationPeriod() {
    var text = rotateEvery();
    return text == null ? null : duration(text);
  }

  /** Reads text that matches {@link #DURATION}. */
  static Duration duration(String text) {
    return Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
  }
}
