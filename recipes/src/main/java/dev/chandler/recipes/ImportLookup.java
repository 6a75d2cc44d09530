package dev.chandler.recipes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.Tags;
import dev.chandler.core.Failure;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Lookup.Absent;
import dev.chandler.tofu.Provider;
import java.util.regex.Pattern;

/**
 * Looks for a resource of any type by importing it, with the provider for the resource's region.
 *
 * @param stays whether the Resource has the name and region that it was last proven with
 */
record ImportLookup(
    AwsGateways gateways, Provider provider, String type, String name, String region, boolean stays)
    implements Lookup {
  /** The importers of some types, such as a Kinesis stream's, fail instead of finding nothing. */
  static final Pattern NOT_FOUND =
      Pattern.compile("couldn't find resource|ResourceNotFoundException");

  @Override
  public String id() {
    return name + " in " + region;
  }

  @Override
  public String importId() {
    return name;
  }

  @Override
  public Found find() {
    try {
      return gateways
          .resources()
          .find(provider, type, name, AwsErrors::triage)
          .map(this::seenIn)
          .orElse(new Absent());
    } catch (Failure failure) {
      if (NOT_FOUND.matcher(failure.message()).find()) {
        return new Absent();
      }
      throw failure;
    }
  }

  /**
   * Searches all attributes for the name, since the attribute that an import uses differs from type
   * to type.
   */
  @Override
  public String idIn(JsonNode attributes) {
    if (stays) {
      return id();
    }
    var matches = attributes.valueStream().anyMatch(it -> name.equals(it.textValue()));
    return (matches ? name : attributes.path("id").asText())
        + " in "
        + attributes.path("region").asText(region);
  }

  @Override
  public Found seenIn(JsonNode attributes) {
    return Tags.ownerIn(attributes);
  }
}
