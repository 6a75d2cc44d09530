package dev.chandler.install.doctor;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * What one check says of one thing. Its JSON is part of the command's contract.
 *
 * @param fix how to mend it, or to let the check be made
 */
public record Finding(
    String check, String subject, Verdict verdict, String message, @Nullable String fix) {
  public enum Verdict {
    @JsonProperty("passed")
    PASSED("ok"),
    @JsonProperty("warning")
    WARNING("warning"),
    @JsonProperty("failed")
    FAILED("FAILED"),
    @JsonProperty("notChecked")
    NOT_CHECKED("not checked");

    public final String word;

    Verdict(String word) {
      this.word = word;
    }
  }
}
