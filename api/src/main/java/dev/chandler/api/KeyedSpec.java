package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A spec whose resource can be encrypted with a KMS key of the team's choice. */
public interface KeyedSpec extends CloudSpec {
  @Nullable String kmsKeyArn();

  @Pattern("^resource/[a-z0-9]([a-z0-9.-]*[a-z0-9])?$")
  @Size(max = 209)
  @JsonPropertyDescription(
      "In place of kmsKeyArn: a Resource of this namespace whose Secret has a KMS key's ARN under arn. Write it as resource/NAME.")
  @Nullable String kmsKey();
}
