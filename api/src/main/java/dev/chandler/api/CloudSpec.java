package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The spec fields shared by all the namespaced kinds that app teams use. */
public interface CloudSpec extends PlacedSpec {
  String DEFAULT_ACCOUNT = "default";
  String REGION = "^[a-z]{2,4}(-[a-z]+)+-[0-9]+$";

  String KMS_KEY = "^arn:aws[a-z-]*:kms:[a-z0-9-]+:[0-9]{12}:key/[A-Za-z0-9-]+$";
  String WEEKLY_WINDOW =
      "^(mon|tue|wed|thu|fri|sat|sun):([01][0-9]|2[0-3]):[0-5][0-9]-(mon|tue|wed|thu|fri|sat|sun):([01][0-9]|2[0-3]):[0-5][0-9]$";

  @Default(DEFAULT_ACCOUNT)
  @Size(min = 1, max = 253)
  @JsonPropertyDescription("The Account to use. It cannot be changed once it is set.")
  @Override
  String account();

  @Pattern(REGION)
  @Size(max = 32)
  @JsonPropertyDescription(
      "The AWS region, such as eu-west-1. Default: the Account's. It cannot be changed once it is set.")
  @Override
  @Nullable String region();

  @Override
  @Nullable String name();

  @Pattern(Api.OBJECT_NAME)
  @Size(max = 100)
  @JsonPropertyDescription(
      "The Preset to take defaults from. For the Preset cache.small, write small. Default: the Account's.")
  @Override
  @Nullable String preset();

  @Size(max = 30)
  @JsonPropertyDescription("AWS tags. The Account's tags win over these.")
  @Override
  Map<String, String> tags();

  @Override
  DeletionPolicy deletionPolicy();

  @JsonPropertyDescription(
      "Takes over the existing resource named in spec.name, if the Account allows that. The resource is not changed until you approve the first plan.")
  @Override
  @Nullable Boolean adopt();

  @JsonPropertyDescription(
      "Pauses all changes in the cloud, including deletion. Chandler still maintains the Secret, and renews credentials.")
  @Override
  @Nullable Boolean suspend();

  @JsonPropertyDescription("How the Secret is published.")
  @Nullable SecretOptions secret();

  @Nullable ObjectNode overrides();
}
