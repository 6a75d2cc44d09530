package dev.chandler.install.doctor;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The result of one check of one subject. Its JSON is part of the command's contract.
 *
 * @param fix how to fix the problem, or how to make the check possible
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
