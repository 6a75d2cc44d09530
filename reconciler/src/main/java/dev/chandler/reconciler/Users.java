package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.chandler.api.PolicySpec;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Sharing;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.ReceivedRequest.User;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.Requests;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The objects that use one object, and what they ask of it.
 *
 * <p>A user's status only says where to look, since a tenant may be able to write a status. Its
 * requests are read from its Ledger. The owner remembers them, so that it keeps serving a user that
 * was deleted with its resource retained, or that a rebuilt cluster does not have yet.
 */
final class Users {
  private static final Logger LOG = LoggerFactory.getLogger(Users.class);
  private static final int MOST_LISTED = 200;

  private final ObjectKey owner;
  private final Object spec;
  private final ClusterReader reader;
  private final Environment environment;
  private boolean isIncomplete;

  /** Creates the view of an owner. Its spec is the newest, so that a withdrawal never waits. */
  Users(ObjectKey owner, Object spec, ClusterReader reader, Environment environment) {
    this.owner = owner;
    this.spec = spec;
    this.reader = reader;
    this.environment = environment;
  }

  /** The requests that the owner has now, given those that its Ledger remembers. */
  List<ReceivedRequest> requests(LedgerEntry entry) {
    var known = Multimaps.index(new Requests(entry).received(), it -> it.user().address());
    var revisions = new HashMap<Address, String>();
    for (var user : reader.usersOf(owner)) {
      var status = user.status();
      if (status.linksRevision() != null && status.accountId() != null) {
        revisions.put(
            environment.ledgers().address(ObjectKey.of(user), status.accountId()),
            status.linksRevision());
      }
    }
    return Sets.union(known.keySet(), revisions.keySet()).stream()
        .sorted(Comparator.comparing(Address::path))
        .flatMap(it -> requestsOf(it, revisions.get(it), known.get(it)).stream())
        .toList();
  }

  /**
   * The users whose resources need the owner's.
   *
   * @throws Failure if there may be others, whose Ledgers cannot be read
   */
  List<User> pinning(LedgerEntry entry) {
    var requests = requests(entry);
    if (isIncomplete) {
      throw Failure.temporary("The state of an object that uses it cannot be read");
    }
    return requests.stream()
        .filter(it -> it.permitted() && it.request().pins())
        .map(ReceivedRequest::user)
        .toList();
  }

  /** Whether a user's Ledger could not be read, so that the owner must look again later. */
  boolean isIncomplete() {
    return isIncomplete;
  }

  /**
   * One user's requests. Its Ledger is read only if it may have changed.
   *
   * @param announced the revision in the user's status; null if no status names the owner
   */
  private List<ReceivedRequest> requestsOf(
      Address address, @Nullable String announced, List<ReceivedRequest> known) {
    var last = known.stream().findFirst().map(ReceivedRequest::user);
    var labels = labelsOf(address.namespace()).or(() -> last.map(User::labels)).orElse(Map.of());
    var revision = last.map(User::revision).orElse("");
    var requests = known.stream().map(ReceivedRequest::request).toList();
    if (!revision.equals(announced)) {
      try {
        var theirs = new Requests(environment.ledgers().open(address).entry());
        revision = theirs.revision();
        requests = theirs.made().stream().filter(it -> isForOwner(it, address)).toList();
      } catch (Failure unreadable) {
        LOG.info("Could not read what {} asks: {}", address.describe(), unreadable.message());
        isIncomplete = true;
      }
    }
    var user = new User(address, revision, labels, announced == null && isGone(address));
    return requests.stream().map(it -> new ReceivedRequest(user, it, permits(user, it))).toList();
  }

  /** A new object with a retained user's name does not count until it has taken over the Ledger. */
  private boolean isGone(Address user) {
    return reader
        .object(environment.kinds().get(user.kind()), user.namespace(), user.name())
        .filter(it -> user.cloudAccount().equals(it.status().accountId()))
        .isEmpty();
  }

  private boolean isForOwner(Request request, Address user) {
    return environment.kinds().key(request.owner(), user.namespace()).equals(owner);
  }

  /** The labels that a selector is tested on. The owner's own namespace needs none. */
  private Optional<Map<String, String>> labelsOf(String namespace) {
    return namespace.equals(owner.namespace())
        ? Optional.of(Map.of())
        : reader.namespace(namespace).map(it -> it.getMetadata().getLabels());
  }

  private boolean permits(User user, Request request) {
    var wanted = request.terms().as(Terms.class).extent();
    return user.address().namespace().equals(owner.namespace())
        || (selects(user.labels())
            && wanted != null
            && spec instanceof PolicySpec policy
            && requireNonNull(policy.sharedWith()).extent().covers(wanted));
  }

  private record Terms(Sharing.@Nullable Extent extent) {}

  private boolean selects(Map<String, String> labels) {
    var selector = spec instanceof SharedSpec shared ? shared.sharedNamespaces() : null;
    return selector != null && selector.matches(labels);
  }

  /** The value of {@code status.usedBy}. */
  List<String> list(List<ReceivedRequest> requests) {
    var live =
        reader.usersOf(owner).stream()
            .map(ObjectKey::of)
            .filter(
                it ->
                    it.namespace().equals(owner.namespace())
                        || labelsOf(it.namespace()).filter(this::selects).isPresent())
            .map(ObjectKey::toString);
    var retained =
        requests.stream()
            .filter(it -> it.user().retained() && it.permitted())
            .map(it -> it.user().address().describe() + Status.RETAINED);
    return Stream.concat(live, retained).distinct().sorted().limit(MOST_LISTED).toList();
  }

  /** The value of {@code status.uses}, for the object that has this Ledger. */
  static List<String> usedThrough(Ledger ledger, Kinds kinds) {
    var entry = ledger.entry();
    var referred =
        entry.lastAppliedBasis().stream()
            .flatMap(it -> it.references().entrySet().stream())
            .filter(it -> !it.getValue().is(Outputs.WITHDRAWN))
            .map(it -> Reference.parse(it.getKey()))
            .filter(it -> kinds.named(it.kind()).filter(KindType::answersRequests).isPresent());
    return Stream.concat(referred, new Requests(entry).made().stream().map(Request::owner))
        .map(it -> kinds.key(it, ledger.address().namespace()).toString())
        .distinct()
        .sorted()
        .toList();
  }
}
