package dev.chandler.aws.live;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.ImportRequest;
import dev.chandler.api.ImportRequest.Answer;
import dev.chandler.api.ImportRequest.Found;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.NamedLookup.Seen;
import dev.chandler.aws.Tags;
import dev.chandler.aws.live.TagSearch.Candidate;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.manifests.Tenancy;
import dev.chandler.tofu.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Answers {@link ImportRequest}s. An answer says nothing of a resource that the namespace may not
 * adopt, and one that belongs to an object looks just like one that does not exist.
 *
 * @param further the types besides those of the kinds
 */
public record LiveReader(AwsGateways gateways, List<LiveType> further) {
  private static final List<LiveType> OF_KINDS =
      List.of(
          LiveStores.BUCKET,
          LiveStores.QUEUE,
          LiveStores.TOPIC,
          LiveRoles.ROLE,
          LiveServers.DATABASE,
          LiveServers.CACHE,
          LiveServers.CLUSTER);

  /** A page ends at either limit, so that it fits in etcd and holds a worker only briefly. */
  private static final int MOST_RESOURCES = 20;

  private static final int MOST_BYTES = 300_000;
  private static final int LONGEST_MESSAGE = 1000;

  /** What the translators and the printed rights depend on. */
  private static final List<String> OF_THE_ACCOUNT =
      List.of(
          "region",
          "roleArn",
          "namePrefix",
          "permissionsBoundary",
          "network",
          "networks",
          "clusters",
          "recipes");

  /**
   * Reads one page.
   *
   * @param outputs the Account's, as proven
   * @throws Failure if the request cannot be answered at all
   */
  public Answer answer(ImportRequest.Spec request, Tenancy tenancy, Outputs outputs) {
    var account = outputs.as(CloudAccount.class);
    var region = requireNonNullElse(request.region(), account.region());
    if (!account.knowsRegion(region)) {
      throw refusal(region + " is not a region that Chandler knows", "Check --region.");
    }
    var site = new Site(gateways, account, region, tenancy.namespace(), tenancy::adoptable);
    var types = types(request.kind());
    var name = request.name();
    if (name == null ? request.tags().isEmpty() : request.kind() == null) {
      throw refusal("The request names no resource", "Give a kind and a name, or a tag.");
    }
    var known = known(outputs.as(AccountSpec.class));
    return name == null
        ? byTag(site, types, request, known)
        : new Answer(
            byName(site, new Candidate(types.getFirst(), name), request), known, List.of(), "", "");
  }

  private List<LiveType> types(@Nullable String word) {
    var all = Stream.concat(OF_KINDS.stream(), further.stream()).toList();
    var chosen =
        all.stream().filter(it -> word == null || Ascii.equalsIgnoreCase(word, it.word())).toList();
    if (chosen.isEmpty()) {
      throw refusal(
          word + " is nothing that can be read from AWS",
          all.stream().map(LiveType::word).collect(joining(", ", "Name one of ", ".")));
    }
    return chosen;
  }

  private static String known(AccountSpec account) {
    return Json.convert(account, ObjectNode.class).retain(OF_THE_ACCOUNT).toString();
  }

  private static List<Found> byName(Site site, Candidate wanted, ImportRequest.Spec request) {
    var what = wanted.type().word() + " " + wanted.name();
    if (!site.mayAdopt(wanted.type().kind(), wanted.name())) {
      throw refusal(
          "Account "
              + request.account()
              + " does not let namespace "
              + site.namespace()
              + " adopt "
              + what,
          "Ask its owner to add this to spec.adoptable: {kind: %s, name: %s, namespaces: {matchLabels: {kubernetes.io/metadata.name: %s}}}"
              .formatted(wanted.type().kind(), Json.write(wanted.name()), site.namespace()));
    }
    List<Found> found;
    try {
      found =
          tagged(site, wanted, request.tags()).map(it -> read(site, wanted, it)).orElse(List.of());
    } catch (Failure failure) {
      throw refusal(whyUnread(wanted, failure), "");
    }
    if (found.isEmpty()) {
      throw refusal(
          "There is no " + what + " to import in " + site.region(),
          "Check the name and --region. What belongs to one of Chandler's objects cannot be imported, even if it is retained: see chandler status --retained.");
    }
    return found;
  }

  /** The page's end is marked by a resource that is on it, and so tells of no other. */
  private static Answer byTag(
      Site site, List<LiveType> types, ImportRequest.Spec request, String known) {
    var after = requireNonNullElse(request.after(), "");
    var resources = new ArrayList<Found>();
    var unread = new ArrayList<String>();
    int count = 0;
    for (var candidate : new TagSearch(site, request.tags()).among(types)) {
      var seen =
          candidate.key().compareTo(after) > 0
              ? taggedIfReadable(site, candidate, request.tags(), unread)
              : Optional.<Seen>empty();
      if (seen.isEmpty()) {
        continue;
      }
      try {
        resources.addAll(read(site, candidate, seen.get()));
      } catch (Failure failure) {
        unread.add(whyUnread(candidate, failure));
      }
      if (++count >= MOST_RESOURCES || size(resources) >= MOST_BYTES) {
        return new Answer(resources, known, unread, candidate.key(), "");
      }
    }
    return new Answer(resources, known, unread, "", "");
  }

  /** A resource whose tags cannot be read may be an object's, so it is not named. */
  private static Optional<Seen> taggedIfReadable(
      Site site, Candidate candidate, Map<String, String> tags, List<String> unread) {
    try {
      return tagged(site, candidate, tags);
    } catch (Failure failure) {
      var sentence =
          candidate.type().word()
              + ": the tags of some could not be read"
              + (failure.reason() == Reason.CloudRefused
                  ? ", since the Account's role may not. Import one by name to see why"
                  : " just now. Try again");
      if (!unread.contains(sentence)) {
        unread.add(sentence);
      }
      return Optional.empty();
    }
  }

  private static Optional<Seen> tagged(Site site, Candidate candidate, Map<String, String> tags) {
    return site.find(candidate.type(), candidate.name())
        .filter(it -> it.tags().entrySet().containsAll(tags.entrySet()));
  }

  /** The resource and its satellites. Empty if it has gone or got an owner in the meantime. */
  private static List<Found> read(Site site, Candidate candidate, Seen seen) {
    var type = candidate.type();
    var main =
        site.attributes(type.type(), seen.importId())
            .filter(it -> Tags.ownerIn(it) instanceof Lookup.Unowned)
            .orElse(null);
    if (main == null) {
      return List.of();
    }
    var all = new ArrayList<Found>();
    try {
      all.addAll(type.satellites().read(site, candidate.name(), main));
    } catch (SdkException e) {
      throw AwsErrors.triage("reading its settings", e);
    }
    all.addFirst(Site.found(type.type(), candidate.name(), main));
    if (size(all) > MOST_BYTES) {
      throw refusal("Its settings are too large", "Write its manifest by hand.");
    }
    return all;
  }

  private static int size(List<Found> resources) {
    return Utf8.encodedLength(Json.write(resources));
  }

  private static String whyUnread(Candidate candidate, Failure failure) {
    return candidate.type().word()
        + " "
        + candidate.name()
        + " could not be read: "
        + Ascii.truncate(failure.advice(), LONGEST_MESSAGE, "...");
  }

  private static Failure refusal(String cause, String fix) {
    return Failure.permanent(Reason.CannotAdopt, cause, fix);
  }
}
