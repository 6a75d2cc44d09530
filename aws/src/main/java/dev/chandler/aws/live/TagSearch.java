package dev.chandler.aws.live;

import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Tags;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.resourcegroupstaggingapi.model.TagFilter;

/**
 * Lists the names that a namespace may adopt, and that may have some tags. AWS's search lags
 * behind, so each resource's tags are checked again when it is read.
 */
record TagSearch(Site site, Map<String, String> tags) {
  /** A resource that may exist. */
  record Candidate(LiveType type, String name) {
    /** Orders the candidates, and says where a page has ended. */
    String key() {
      return type.word() + "/" + name;
    }
  }

  List<Candidate> among(List<LiveType> types) {
    var allowed =
        types.stream().filter(it -> !site.adoptable().apply(it.kind()).isEmpty()).toList();
    var arns =
        allowed.stream().allMatch(it -> it.arn().isEmpty())
            ? List.<String>of()
            : listing("tag:GetResources", this::arns);
    return allowed.stream()
        .flatMap(type -> names(type, arns).map(it -> new Candidate(type, it)))
        .filter(it -> site.mayAdopt(it.type().kind(), it.name()))
        .distinct()
        .sorted(Comparator.comparing(Candidate::key))
        .toList();
  }

  private Stream<String> names(LiveType type, List<String> arns) {
    return type.equals(LiveRoles.ROLE)
        ? listing("iam:ListRoles", () -> LiveRoles.names(site)).stream()
        : arns.stream().flatMap(it -> type.nameIn(it).stream());
  }

  private List<String> arns() {
    var filters =
        tags.entrySet().stream()
            .map(it -> TagFilter.builder().key(it.getKey()).values(it.getValue()).build())
            .toList();
    return site
        .aws()
        .tagging(site.connection())
        .getResourcesPaginator(it -> it.tagFilters(filters).resourcesPerPage(100))
        .resourceTagMappingList()
        .stream()
        .filter(it -> it.tags().stream().noneMatch(tag -> tag.key().equals(Tags.OWNER)))
        .map(it -> it.resourceARN())
        .toList();
  }

  private static List<String> listing(String action, Supplier<List<String>> list) {
    try {
      return list.get();
    } catch (SdkException e) {
      throw AwsErrors.isDenial(e)
          ? Failure.permanent(
              Reason.CloudRefused,
              "The Account's role is not allowed " + action + ", which a search by tag needs",
              "Apply the policies of chandler account bootstrap again, or import by name.")
          : AwsErrors.triage("searching by tag", e);
    }
  }
}
