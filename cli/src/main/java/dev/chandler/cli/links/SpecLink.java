package dev.chandler.cli.links;

import com.google.common.base.Splitter;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.KeyedSpec;
import dev.chandler.api.QueueSpec;
import dev.chandler.api.ResourceSpec;
import dev.chandler.aws.links.TeamKey;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.operator.kinds.AllKinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A field of a spec that names another object. A kind's logic says which objects a spec refers to,
 * and this says where and why, for people.
 *
 * @param meaning what the object does with the target, such as {@code subscribes to}
 */
public record SpecLink(String field, Reference target, String meaning) {
  /** The links that can be put in words. The spec need not be valid. */
  public static List<SpecLink> in(Object spec) {
    var links = new ArrayList<SpecLink>();
    switch (spec) {
      case BucketSpec bucket -> addDestinations(links, bucket);
      case QueueSpec queue -> addSources(links, queue);
      case IdentitySpec identity -> addAccess(links, identity);
      case ResourceSpec resource -> addInputs(links, resource);
      case DatabaseSpec database ->
          add(links, "spec.replicaOf", "Database", database.replicaOf(), "replica of");
      default -> {}
    }
    if (spec instanceof KeyedSpec keyed) {
      TeamKey.reference(keyed)
          .ifPresent(it -> links.add(new SpecLink("spec.kmsKey", it, "encrypted by")));
    }
    return links;
  }

  private static void addDestinations(List<SpecLink> links, BucketSpec spec) {
    Optional.ofNullable(spec.accessLogs())
        .ifPresent(it -> add(links, "spec.accessLogs.bucket", "Bucket", it.bucket(), "logs to"));
    Optional.ofNullable(spec.replication())
        .ifPresent(
            it -> add(links, "spec.replication.bucket", "Bucket", it.bucket(), "replicates to"));
  }

  private static void addSources(List<SpecLink> links, QueueSpec spec) {
    for (int i = 0; i < spec.subscriptions().size(); i++) {
      var entry = spec.subscriptions().get(i);
      var field = Problem.item("spec.subscriptions", i);
      add(links, field + ".topic", "Topic", entry.topic(), "subscribes to");
      add(links, field + ".bucket", "Bucket", entry.bucket(), "subscribes to");
    }
    Optional.ofNullable(spec.deadLetter())
        .ifPresent(
            it ->
                add(links, "spec.deadLetter.queue", "Queue", it.queue(), "sends dead letters to"));
  }

  private static void addAccess(List<SpecLink> links, IdentitySpec spec) {
    for (int i = 0; i < spec.access().size(); i++) {
      var entry = spec.access().get(i);
      var field = Problem.item("spec.access", i);
      entry
          .targets()
          .forEach((kind, name) -> add(links, field, kind, name, entry.level() + " access to"));
    }
  }

  private static void addInputs(List<SpecLink> links, ResourceSpec spec) {
    new TreeMap<>(spec.inputsFrom())
        .forEach(
            (input, entry) -> {
              var parts = Splitter.on('/').limit(2).splitToList(entry);
              AllKinds.OFFLINE
                  .named(parts.getFirst())
                  .ifPresent(
                      kind ->
                          add(
                              links,
                              Problem.child("spec.inputsFrom", input),
                              kind.name(),
                              parts.getLast(),
                              "input " + input + " from"));
            });
  }

  private static void add(
      List<SpecLink> links, String field, String kind, @Nullable String name, String meaning) {
    if (name != null) {
      links.add(new SpecLink(field, new Reference(kind, name), meaning));
    }
  }
}
