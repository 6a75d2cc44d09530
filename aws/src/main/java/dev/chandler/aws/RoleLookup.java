package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.tofu.Lookup;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;

/** Finds a role by name. */
public record RoleLookup(Placement place) implements Lookup {
  @Override
  public String id() {
    return place.name();
  }

  @Override
  public String idIn(JsonNode attributes) {
    return attributes.path("name").asText();
  }

  @Override
  public String incarnationIn(JsonNode attributes) {
    return attributes.path("unique_id").asText();
  }

  @Override
  public Found seenIn(JsonNode attributes) {
    return Tags.ownerIn(attributes);
  }

  @Override
  public Found find() {
    try {
      var tags =
          place
              .aws()
              .iam(place.connection())
              .getRole(request -> request.roleName(place.name()))
              .role()
              .tags();
      return Found.taggedWith(
          tags.stream()
              .filter(tag -> tag.key().equals(Tags.OWNER))
              .map(tag -> tag.value())
              .findFirst());
    } catch (NoSuchEntityException e) {
      return new Absent();
    } catch (SdkException e) {
      throw AwsErrors.triage("looking for role " + place.name(), e);
    }
  }
}
