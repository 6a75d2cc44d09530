package dev.chandler.cli.links;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.chandler.api.QueueSpec;
import dev.chandler.aws.links.Notification;
import dev.chandler.core.Cycle;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.LinkCycles;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.files.FileObjects;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.files.ManifestRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/**
 * Finds the links that are wrong only together: a cycle, and two Queues that want the same events
 * of one Bucket.
 *
 * @param namespace the namespace of the objects that name none; empty if it is not known
 */
public record LinkRule(Kinds kinds, String namespace) implements ManifestRule {
  /** One of a Queue's subscriptions to a Bucket. */
  private record Subscriber(ObjectKey queue, Manifest manifest, Notification notification) {}

  @Override
  public Findings checkTogether(List<Manifest> manifests, FileObjects objects) {
    var declared = new LinkedHashMap<ObjectKey, Manifest>();
    var specs = new HashMap<ObjectKey, Object>();
    for (var manifest : manifests) {
      var key =
          new ObjectKey(manifest.kind(), manifest.namespace().orElse(namespace), manifest.name());
      var kind = manifest.kindType().filter(KindType::isCloud).orElse(null);
      if (kind != null && declared.putIfAbsent(key, manifest) == null) {
        specs.put(key, manifest.spec(kind));
      }
    }
    var errors = new ArrayList<InputError>();
    var cycles = new LinkCycles(kinds, it -> Optional.ofNullable(specs.get(it)));
    var subscribers = ArrayListMultimap.<ObjectKey, Subscriber>create();
    declared.forEach(
        (key, manifest) -> {
          var spec = requireNonNull(specs.get(key));
          cycles.through(key).ifPresent(it -> errors.add(error(key, manifest, spec, it)));
          if (spec instanceof QueueSpec queue) {
            errors.addAll(subscribe(key, manifest, queue, subscribers));
          }
        });
    return new Findings(errors, List.of(), List.of());
  }

  /** Reports a cycle at the field that names the next object in it. */
  private InputError error(ObjectKey key, Manifest manifest, Object spec, Cycle cycle) {
    var next = kinds.key(Reference.parse(cycle.names().get(1)), key.namespace());
    var field =
        SpecLink.in(spec).stream()
            .filter(it -> kinds.key(it.target(), key.namespace()).equals(next))
            .map(SpecLink::field)
            .findFirst()
            .orElse(cycle.field());
    return manifest
        .document()
        .error(field, cycle.asProblem().message() + ". Remove one of these references");
  }

  /** Adds a Queue to its Buckets' subscribers, and returns its overlaps with the earlier ones. */
  private List<InputError> subscribe(
      ObjectKey queue,
      Manifest manifest,
      QueueSpec spec,
      ListMultimap<ObjectKey, Subscriber> subscribers) {
    var errors = new ArrayList<InputError>();
    for (int i = 0; i < spec.subscriptions().size(); i++) {
      var entry = spec.subscriptions().get(i);
      var name = entry.bucket();
      if (name == null) {
        continue;
      }
      var bucket = new Reference("Bucket", name);
      var own = Notification.of(Problem.item("spec.subscriptions", i), entry, "");
      var earlier = subscribers.get(kinds.key(bucket, queue.namespace()));
      earlier.stream()
          .filter(it -> it.notification().overlaps(own))
          .findFirst()
          .ifPresent(it -> errors.add(manifest.document().error(own.label(), overlap(it, bucket))));
      earlier.add(new Subscriber(queue, manifest, own));
    }
    return errors;
  }

  private static String overlap(Subscriber other, Reference bucket) {
    var field = other.notification().label();
    var document = other.manifest().document();
    return "overlaps %s of %s at %s, which has the same events of %s for %s. S3 sends each event to one place, so change the prefix, suffix or events"
        .formatted(
            field, other.queue(), document.placeOf(field), bucket, other.notification().keys());
  }
}
