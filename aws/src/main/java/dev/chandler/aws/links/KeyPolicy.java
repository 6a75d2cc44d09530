package dev.chandler.aws.links;

import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Placement;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Statement;
import dev.chandler.core.Answer;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.kms.model.KeyManagerType;
import software.amazon.awssdk.services.kms.model.KeyState;

/** What KMS shows of a key, and so whether others can use it. */
public sealed interface KeyPolicy {

  /** The key works, and has this policy. */
  record Read(String arn, PolicyDocument policy) implements KeyPolicy {}

  /** Nobody else can use the key, whatever is asked. */
  record Unusable(Answer why) implements KeyPolicy {}

  /** The Account's role may not read the key or its policy. */
  record Unreadable() implements KeyPolicy {}

  /**
   * Reads a key.
   *
   * @param key an ARN, an id or an alias
   * @param encrypted the object whose resource the key encrypts, for messages
   */
  static KeyPolicy read(Placement place, String key, String encrypted) {
    var kms = place.aws().kms(place.connection());
    try {
      var found = kms.describeKey(it -> it.keyId(key)).keyMetadata();
      if (found.keyManager() == KeyManagerType.AWS) {
        return new Unusable(managed(encrypted));
      }
      if (found.keyState() != KeyState.ENABLED) {
        return new Unusable(
            new Answer(
                "The key of " + encrypted + ", " + found.arn() + ", is " + found.keyStateAsString(),
                "Enable the key, and run chandler reconcile."));
      }
      return new Read(
          found.arn(),
          PolicyDocument.of(
              kms.getKeyPolicy(it -> it.keyId(found.arn()).policyName("default")).policy()));
    } catch (SdkException e) {
      if (AwsErrors.isDenial(e)) {
        return new Unreadable();
      }
      throw AwsErrors.triage("reading key " + key, e);
    }
  }

  static Answer managed(String encrypted) {
    return new Answer(
        encrypted
            + " is encrypted with a key that AWS manages, which no service or other account can use",
        "Set its spec.kmsKey or spec.kmsKeyArn.");
  }

  /** Why the key does not allow what these statements would, if that is certain. */
  default Optional<Answer> objection(List<Statement> needed) {
    return switch (this) {
      case Unusable it -> Optional.of(it.why()).filter(_ -> !needed.isEmpty());
      case Read it ->
          needed.stream()
              .filter(each -> PolicyCheck.of(it.policy(), each) == PolicyCheck.Verdict.NO)
              .findFirst()
              .map(
                  each ->
                      new Answer(
                          "The policy of key " + it.arn() + " does not allow " + Json.write(each),
                          "Add that statement to it, remove any Deny against it, and run chandler reconcile. If spec.kmsKey names a Resource whose Recipe is given PolicyDocuments, Chandler adds it."));
      case Unreadable _ -> Optional.empty();
    };
  }

  /** A note for the status, unless the key is certain to allow what these statements would. */
  default Outputs doubt(List<Statement> needed) {
    var isCertain =
        needed.stream()
            .allMatch(
                each ->
                    this instanceof Read it
                        && PolicyCheck.of(it.policy(), each) == PolicyCheck.Verdict.YES);
    return isCertain
        ? Outputs.NONE
        : Outputs.note(
            "key",
            "Chandler could not check that the key's policy lets others use it, since "
                + (this instanceof Read
                    ? "it has conditions that only AWS can test"
                    : "it may not read that policy"));
  }
}
