package dev.chandler.aws;

import dev.chandler.core.Address;
import java.util.List;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.resourcegroupstaggingapi.model.TagFilter;

/**
 * Finds resources by their owner tag, with AWS's tagging API. That knows one region and no role,
 * lags behind, and may list what has just gone.
 */
public record OwnerSearch(Aws aws, Connection connection) {
  /** These take a resource's tags, and are no part of it. */
  private static final Pattern COPIES =
      Pattern.compile(
          "arn:[^:]*:[^:]*:[^:]*:[^:]*:(.*snapshot|auto-backup|recovery-point|instance|volume|network-interface|task|task-definition|spot-instances-request|fleet|image)[:/].*");

  /** The ARNs of one object's resources. */
  List<String> of(Address address) {
    return search(TagFilter.builder().key(Tags.OWNER).values(address.mark()).build());
  }

  /** The ARNs of every object's. */
  public List<String> all() {
    return search(TagFilter.builder().key(Tags.OWNER).build());
  }

  /** Empty if the Account's role may not ask. */
  private List<String> search(TagFilter filter) {
    try {
      return aws
          .tagging(connection)
          .getResourcesPaginator(it -> it.tagFilters(filter).resourcesPerPage(100))
          .resourceTagMappingList()
          .stream()
          .map(it -> it.resourceARN())
          .filter(it -> !COPIES.matcher(it).matches())
          .sorted()
          .toList();
    } catch (SdkException e) {
      if (AwsErrors.isDenial(e)) {
        return List.of();
      }
      throw AwsErrors.triage("looking for resources by their owner tag", e);
    }
  }
}
