package dev.chandler.importers.estate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Splitter;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Optional;

/**
 * One existing resource, with its attributes as the AWS provider names them. An attribute that is
 * missing or null is not known, and an object that adopts the resource then leaves it as it is.
 *
 * @param source the file that the resource was read from; empty if it was read from the cloud
 * @param module such as {@code module.app["eu"]}; empty in the root module
 * @param key such as {@code [0]}; empty without {@code count} or {@code for_each}
 * @param provider the provider's configuration, which stands for one AWS account
 * @param dependencies the blocks that the resource's block refers to
 */
public record Instance(
    String source,
    String module,
    String type,
    String name,
    String key,
    String provider,
    List<String> dependencies,
    JsonNode attributes) {

  /** A resource that is in no module of any state. */
  public static Instance of(String type, String name, JsonNode attributes) {
    return new Instance("", "", type, name, "", "", List.of(), attributes);
  }

  public String address() {
    return (module.isEmpty() ? "" : module + ".") + type + "." + name + key;
  }

  /** The address of the block that declares the resource, which has no keys in it. */
  public String block() {
    var calls = module.replaceAll("\\[(\\d+|\"([^\"\\\\]|\\\\.)*+\")]", "");
    return (calls.isEmpty() ? "" : calls + ".") + type + "." + name;
  }

  /** Where the resource is, as messages say it. No two resources of an estate have the same. */
  public String place() {
    return source.isEmpty() ? address() : source + ": " + address();
  }

  public JsonNode get(String attribute) {
    return attributes.path(attribute);
  }

  /** An attribute as text, or empty if it is not set. */
  public String text(String attribute) {
    return get(attribute).asText("");
  }

  /** A nested block of which there is at most one. State has it as a list. */
  public JsonNode block(String attribute) {
    return get(attribute).path(0);
  }

  /** An attribute whose text is JSON. Missing if it is not set, or is other text. */
  public JsonNode json(String attribute) {
    try {
      return Json.read(text(attribute));
    } catch (IllegalArgumentException _) {
      return MissingNode.getInstance();
    }
  }

  public String arn() {
    return text("arn");
  }

  /** The resource's region. Before version 6 of the provider, only the ARN has it. */
  public Optional<String> region() {
    return Optional.of(text("region")).filter(it -> !it.isEmpty()).or(() -> partOfArn(3));
  }

  /** A bucket's ARN has no AWS account, so the operator gives that as {@code account_id}. */
  public Optional<String> accountId() {
    return partOfArn(4).or(() -> Optional.of(text("account_id")).filter(it -> !it.isEmpty()));
  }

  public String partition() {
    return partOfArn(1).orElse("aws");
  }

  private Optional<String> partOfArn(int index) {
    return Splitter.on(':')
        .splitToStream(arn())
        .skip(index)
        .findFirst()
        .filter(it -> !it.isEmpty());
  }

  /** Leaves out the attributes, which may hold a password. */
  @Override
  public String toString() {
    return place();
  }
}
