package dev.chandler.reconciler;

import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.PolicySpec;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Sharing;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.ReceivedRequest.Standing;
import dev.chandler.core.ReceivedRequest.User;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.Requests;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  private final List<Address> unread = new ArrayList<>();
  private final Map<Address, LedgerEntry> entries = new HashMap<>();

  /** The owner's key, and the former names by which users may still know it. */
  private final Set<ObjectKey> names = new LinkedHashSet<>();

  /** Creates the view of an owner. Its spec is the newest, so that a withdrawal never waits. */
  Users(ObjectKey owner, Object spec, ClusterReader reader, Environment environment) {
    this.owner = owner;
    this.spec = spec;
    this.reader = reader;
    this.environment = environment;
    names.add(owner);
  }

  /** For a preview: assumes that the owner has moved from this name. */
  Users movedFrom(Optional<ObjectKey> former) {
    former.ifPresent(names::add);
    return this;
  }

  /** The requests that the owner has now, given those that its Ledger remembers. */
  List<ReceivedRequest> requests(LedgerEntry entry) {
    environment.ledgers().aliases(entry, owner).forEach(it -> names.add(Ledgers.keyOf(it)));
    var announcing = new HashMap<Address, ChandlerObject<?>>();
    for (var user : announced()) {
      var status = user.status();
      if (status.linksRevision() != null && status.accountId() != null) {
        announcing.put(environment.ledgers().address(ObjectKey.of(user), status.accountId()), user);
      }
    }
    var known =
        Multimaps.index(
            new Requests(entry).received(),
            it -> present(it.user().address(), announcing.get(it.user().address())));
    announcing.entrySet().removeIf(it -> !present(it.getKey(), it.getValue()).equals(it.getKey()));
    return Sets.union(known.keySet(), announcing.keySet()).stream()
        .sorted(Comparator.comparing(Address::path))
        .flatMap(it -> requestsOf(it, announcing.get(it), known.get(it)).stream())
        .toList();
  }

  private List<ChandlerObject<?>> announced() {
    return names.stream().flatMap(it -> reader.usersOf(it).stream()).toList();
  }

  /** A user that has moved keeps its links, even before its new object has a status. */
  private Address present(Address user, @Nullable ChandlerObject<?> announcing) {
    try {
      return announcing == null || new MoveIntent(announcing).mayHaveLeft()
          ? MoveRecord.follow(user, this::entry)
          : user;
    } catch (Failure reportedLater) {
      return user;
    }
  }

  private LedgerEntry entry(Address user) {
    return entries.computeIfAbsent(user, it -> environment.ledgers().open(it).entry());
  }

  /**
   * The users whose resources need the owner's.
   *
   * @throws Failure if there may be others, whose Ledgers cannot be read
   */
  List<User> pinning(LedgerEntry entry) {
    var requests = requests(entry);
    if (unread.stream().anyMatch(it -> it.namespace().equals(owner.namespace()))) {
      throw Failure.temporary("The state of an object that uses it cannot be read");
    }
    return requests.stream()
        .filter(it -> it.permitted() && it.request().pins())
        .map(ReceivedRequest::user)
        .toList();
  }

  /** Why the owner's resources must be kept, if all that still pins them has been retained. */
  static Optional<String> reasonToKeep(List<User> pinning) {
    return pinning.stream()
        .findFirst()
        .filter(_ -> pinning.stream().allMatch(User::retained))
        .map(it -> it.address().describe() + " was retained, and still needs it");
  }

  /** Whether a user's Ledger could not be read, so that the owner must look again later. */
  boolean isIncomplete() {
    return !unread.isEmpty();
  }

  /**
   * One user's requests. Its Ledger is read only if it may have changed.
   *
   * @param announcing the user, if its status says that it may have requests for the owner
   */
  private List<ReceivedRequest> requestsOf(
      Address address, @Nullable ChandlerObject<?> announcing, List<ReceivedRequest> known) {
    var last = known.stream().findFirst().map(ReceivedRequest::user);
    var labels = labelsOf(address.namespace()).or(() -> last.map(User::labels)).orElse(Map.of());
    var state = stateOf(address, announcing);
    var revision = last.map(User::revision).orElse("");
    int doubts = last.map(User::doubts).orElse(0);
    var requests = known.stream().map(ReceivedRequest::request).toList();
    if (announcing == null || !revision.equals(announcing.status().linksRevision())) {
      try {
        var theirs = new Requests(entry(address));
        var made = theirs.made().stream().filter(it -> isForOwner(it, address)).toList();
        // A user whose Ledger has been lost keeps its links while it finds its resources again.
        var isRecovering = made.isEmpty() && state == User.State.LIVE && !theirs.entry().served();
        revision = isRecovering ? "" : theirs.revision();
        doubts = theirs.doubts();
        requests = isRecovering ? requests : made;
      } catch (Failure unreadable) {
        LOG.info("Could not read what {} asks: {}", address.describe(), unreadable.message());
        unread.add(address);
      }
    }
    var user = new User(address, revision, doubts, labels, state);
    return requests.stream().map(it -> judged(user, it)).toList();
  }

  /** A new object with a retained user's name does not count until it has taken over the Ledger. */
  private User.State stateOf(Address user, @Nullable ChandlerObject<?> announcing) {
    return Optional.<ChandlerObject<?>>ofNullable(announcing)
        .or(
            () ->
                reader.object(environment.kinds().get(user.kind()), user.namespace(), user.name()))
        .filter(it -> user.cloudAccount().equals(it.status().accountId()))
        .map(it -> it.isMarkedForDeletion() ? User.State.BEING_DELETED : User.State.LIVE)
        .orElse(User.State.RETAINED);
  }

  private boolean isForOwner(Request request, Address user) {
    return names.contains(environment.kinds().key(request.owner(), user.namespace()));
  }

  /** The labels that a selector is tested on. The owner's own namespace needs none. */
  private Optional<Map<String, String>> labelsOf(String namespace) {
    return namespace.equals(owner.namespace())
        ? Optional.of(Map.of())
        : reader.namespace(namespace).map(it -> it.getMetadata().getLabels());
  }

  private ReceivedRequest judged(User user, Request request) {
    if (user.address().namespace().equals(owner.namespace())) {
      return new ReceivedRequest(user, request, Standing.PERMITTED, Outputs.NONE);
    }
    var wanted = extentOf(request).orElse(null);
    var sharing =
        spec instanceof PolicySpec policy && selects(user.labels()) ? policy.sharedWith() : null;
    if (sharing == null || wanted == null || sharing.extent().within(wanted).isEmpty()) {
      return new ReceivedRequest(user, request, Standing.BARRED, Outputs.NONE);
    }
    return new ReceivedRequest(
        user,
        request,
        sharing.extent().covers(wanted) ? Standing.PERMITTED : Standing.EXCESSIVE,
        Outputs.of(sharing.extent()));
  }

  /** How much of its owner's resource a request wants, if sharing can allow that at all. */
  static Optional<Sharing.Extent> extentOf(Request request) {
    return Optional.ofNullable(request.terms().as(Terms.class).extent());
  }

  private record Terms(Sharing.@Nullable Extent extent) {}

  private boolean selects(Map<String, String> labels) {
    var selector = spec instanceof SharedSpec shared ? shared.sharedNamespaces() : null;
    return selector != null && selector.matches(labels);
  }

  /** The value of {@code status.usedBy}. */
  List<String> list(List<ReceivedRequest> requests) {
    var live =
        announced().stream()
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
