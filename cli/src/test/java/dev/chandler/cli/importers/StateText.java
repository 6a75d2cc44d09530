package dev.chandler.cli.importers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Builds a state file. Attributes are JSON in which ' stands for a double quote. */
final class StateText {
  static final String IAM = "arn:aws:iam::111122223333:";
  static final String SQS = "arn:aws:sqs:eu-west-1:111122223333:";

  private static final Pattern ADDRESS =
      Pattern.compile("(?:(module\\..*)\\.)?(\\w+)\\.(\\w+)(?:\\[(.*)])?");

  private final List<ObjectNode> resources = new ArrayList<>();

  static String policy(String statements) {
    return Json.write(
        json("{'Version': '2012-10-17', 'Statement': [" + statements + "]}").toString());
  }

  static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"'));
  }

  /** Adds an instance, and returns it so that a test can mark it. */
  @CanIgnoreReturnValue
  ObjectNode add(String address, String attributes) {
    var parts = ADDRESS.matcher(address);
    assertThat(parts.matches()).isTrue();
    var resource =
        JsonNodeFactory.instance
            .objectNode()
            .put("mode", "managed")
            .put("type", parts.group(2))
            .put("name", parts.group(3));
    Optional.ofNullable(parts.group(1)).ifPresent(it -> resource.put("module", it));
    resources.add(resource);
    var instance = resource.putArray("instances").addObject();
    Optional.ofNullable(parts.group(4)).ifPresent(it -> instance.set("index_key", Json.read(it)));
    return instance.set("attributes", json("{" + attributes + "}"));
  }

  @CanIgnoreReturnValue
  ObjectNode bucket(String address, String name, String more) {
    return add(
        address,
        "'bucket': '%1$s', 'arn': 'arn:aws:s3:::%1$s', 'region': 'eu-west-1'".formatted(name)
            + more);
  }

  @CanIgnoreReturnValue
  ObjectNode queue(String address, String name, String more) {
    return add(
        address,
        "'name': '%1$s', 'arn': '%2$s%1$s', 'id': 'https://q/%1$s'".formatted(name, SQS) + more);
  }

  void role(String name, String serviceAccount, String more) {
    var trust =
        "{'Effect': 'Allow', 'Action': 'sts:AssumeRoleWithWebIdentity', 'Principal': {'Federated': '%soidc-provider/eks.invalid'}, 'Condition': {'StringEquals': {'eks.invalid:sub': 'system:serviceaccount:%s'}}}"
            .formatted(IAM, serviceAccount);
    add(
        "aws_iam_role." + name,
        "'name': '%1$s', 'arn': '%2$srole/%1$s', 'assume_role_policy': %3$s"
                .formatted(name, IAM, policy(trust))
            + more);
  }

  @Override
  public String toString() {
    return Json.pretty(Map.of("version", 4, "resources", resources));
  }
}
