package dev.chandler.aws.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.ImportRequest.Found;
import dev.chandler.aws.NamedLookup.Seen;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One type of resource that can be imported from the cloud.
 *
 * @param word what users call it: a kind, or a built-in Recipe
 * @param kind the kind that adopts it, as an Account's {@code adoptable} has it
 * @param type the AWS provider's name for it
 * @param arn matches its ARN after the partition, with its name as the first group. Empty if AWS's
 *     search by tag does not give its name.
 */
public record LiveType(
    String word, String kind, String type, String arn, Finder finder, Satellites satellites) {
  /** Finds a resource by its name, and reads no more of it than it must. */
  @FunctionalInterface
  public interface Finder {
    Optional<Seen> find(Site site, String name);
  }

  /** Reads what a resource's own attributes lack. It may add to those. */
  @FunctionalInterface
  public interface Satellites {
    Satellites NONE = (_, _, _) -> List.of();

    List<Found> read(Site site, String name, ObjectNode main);
  }

  Optional<String> nameIn(String found) {
    return Optional.of(Pattern.compile("arn:[^:]+:" + arn).matcher(found))
        .filter(it -> !arn.isEmpty())
        .filter(Matcher::matches)
        .map(it -> it.group(1));
  }
}
