package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields that every kind in an AWS account has. */
public interface CloudSpec {
  String DEFAULT_ACCOUNT = "default";
  String REGION = "^[a-z]{2,4}(-[a-z]+)+-[0-9]+$";

  @Default(DEFAULT_ACCOUNT)
  @Size(min = 1, max = 253)
  @JsonPropertyDescription("The Account to use. Fixed once set.")
  String account();

  @Pattern(REGION)
  @Size(max = 32)
  @JsonPropertyDescription(
      "The AWS region, such as eu-west-1. Default: the Account's. Fixed once set.")
  @Nullable String region();

  @Nullable String name();

  @Size(max = 30)
  @JsonPropertyDescription("AWS tags. The Account's tags win over these.")
  Map<String, String> tags();

  DeletionPolicy deletionPolicy();

  @JsonPropertyDescription(
      "Takes over what already has spec.name, if the Account allows it. Nothing in it changes until the first plan is approved.")
  @Nullable Boolean adopt();

  @JsonPropertyDescription(
      "Pauses all work in the cloud, deletion too. The Secret is still kept, and credentials are still renewed.")
  @Nullable Boolean suspend();

  @JsonPropertyDescription("How the Secret is published.")
  @Nullable SecretOptions secret();

  @Nullable ObjectNode overrides();

  default boolean adopts() {
    return Boolean.TRUE.equals(adopt());
  }

  default boolean suspends() {
    return Boolean.TRUE.equals(suspend());
  }
}
