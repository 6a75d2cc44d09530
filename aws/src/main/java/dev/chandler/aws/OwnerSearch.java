package dev.chandler.aws;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.chandler.core.Address;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.resourcegroupstaggingapi.model.TagFilter;

/**
 * Finds resources by their owner tag, with AWS's tagging API. That API covers one region, lists no
 * IAM roles, lags behind, and may list resources that were just deleted.
 */
public record OwnerSearch(Aws aws, Connection connection) {
  /** Snapshots, instances and the like, which inherit a resource's tags but are not part of it. */
  private static final Pattern COPIES =
      Pattern.compile(
          "arn:[^:]*:[^:]*:[^:]*:[^:]*:(.*snapshot|auto-backup|recovery-point|instance|volume|network-interface|task|task-definition|spot-instances-request|fleet|image)[:/].*");

  /** The ARNs of one object's resources. */
  List<String> of(Address address) {
    return List.copyOf(
        search(TagFilter.builder().key(Tags.OWNER).values(address.mark()).build()).keySet());
  }

  /** The ARNs of every object's resources. */
  public List<String> all() {
    return List.copyOf(owners().keySet());
  }

  /** The owner tag of every object's resources, by ARN. */
  SortedMap<String, String> owners() {
    return search(TagFilter.builder().key(Tags.OWNER).build());
  }

  /** Finds nothing if the Account's role may not call the tagging API. */
  private SortedMap<String, String> search(TagFilter filter) {
    try {
      return aws
          .tagging(connection)
          .getResourcesPaginator(it -> it.tagFilters(filter).resourcesPerPage(100))
          .resourceTagMappingList()
          .stream()
          .filter(it -> !COPIES.matcher(it.resourceARN()).matches())
          .collect(
              toMap(
                  it -> it.resourceARN(),
                  it ->
                      it.tags().stream()
                          .filter(tag -> tag.key().equals(Tags.OWNER))
                          .map(tag -> tag.value())
                          .collect(joining()),
                  (first, _) -> first,
                  TreeMap::new));
    } catch (SdkException e) {
      if (AwsErrors.isDenial(e)) {
        return new TreeMap<>();
      }
      throw AwsErrors.triage("looking for resources by their owner tag", e);
    }
  }
}
