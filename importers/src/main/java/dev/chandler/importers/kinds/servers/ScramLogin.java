package dev.chandler.importers.kinds.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A secret that is associated with a cluster, and so is one of its SCRAM users. */
record ScramLogin(Instance cluster, Instance secret, Estate estate) {
  private static final String ONE = "aws_msk_single_scram_secret_association";

  static List<ScramLogin> of(Instance cluster, Estate estate) {
    var listed =
        estate.where("aws_msk_scram_secret_association", "cluster_arn", cluster.arn()).stream()
            .flatMap(it -> it.get("secret_arn_list").valueStream())
            .map(JsonNode::asText);
    var single =
        estate.where(ONE, "cluster_arn", cluster.arn()).stream().map(it -> it.text("secret_arn"));
    return Stream.concat(listed, single)
        .distinct()
        .flatMap(arn -> estate.where("aws_secretsmanager_secret", "arn", arn).stream())
        .map(secret -> new ScramLogin(cluster, secret, estate))
        .toList();
  }

  /** How the names of the secrets of this cluster's KafkaUsers start. */
  String prefix() {
    return "AmazonMSK_" + cluster.text("cluster_name") + "-";
  }

  /** The {@code spec.name} of a KafkaUser that has this secret, if one can have it. */
  Optional<String> name() {
    return Optional.of(secret.text("name"))
        .filter(it -> it.startsWith(prefix()))
        .map(it -> it.substring(prefix().length()));
  }

  boolean isChandlersAdministrator() {
    return name().equals(Optional.of("chandler-admin"));
  }

  /** The secret, and the resources that only set something of it. */
  List<Instance> parts() {
    return Streams.concat(
            Stream.of(secret),
            about("aws_secretsmanager_secret_version", "secret_id"),
            about("aws_secretsmanager_secret_policy", "secret_arn"),
            about(ONE, "secret_arn").filter(it -> it.text("cluster_arn").equals(cluster.arn())))
        .toList();
  }

  boolean isRotated() {
    return about("aws_secretsmanager_secret_rotation", "secret_id").findAny().isPresent()
        || secret.get("rotation_enabled").asBoolean();
  }

  /** What the secret's current version holds, if the state has that. */
  Optional<JsonNode> content() {
    return about("aws_secretsmanager_secret_version", "secret_id")
        .filter(
            it ->
                !it.get("version_stages").isArray()
                    || it.get("version_stages")
                        .valueStream()
                        .anyMatch(stage -> stage.asText().equals("AWSCURRENT")))
        .flatMap(it -> parsed(it.text("secret_string")).stream())
        .filter(it -> it.path("username").isTextual() && it.path("password").isTextual())
        .findFirst();
  }

  private static Optional<JsonNode> parsed(String text) {
    try {
      return Optional.of(text).filter(it -> it.strip().startsWith("{")).map(Json::read);
    } catch (IllegalArgumentException notJson) {
      return Optional.empty();
    }
  }

  private Stream<Instance> about(String type, String attribute) {
    return Stream.of(secret.arn(), secret.text("name"))
        .flatMap(id -> estate.where(type, attribute, id).stream())
        .filter(new Attributes(secret)::isBeside);
  }
}
