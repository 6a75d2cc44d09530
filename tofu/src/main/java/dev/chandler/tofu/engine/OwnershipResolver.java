package dev.chandler.tofu.engine;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.chandler.core.Address;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.NameClaims;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Lookup.Absent;
import dev.chandler.tofu.Lookup.Owned;
import dev.chandler.tofu.Lookup.Unowned;
import dev.chandler.tofu.Lookup.Unreadable;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Looks up each named resource that is not in state, before anything is created or removed.
 *
 * <p>A resource that this object owns is imported, so recovery from a crash or a lost state takes
 * the normal path. Anyone else's resource is never touched, unless it is to be adopted.
 */
final class OwnershipResolver {
  private static final String ANOTHER_NAME =
      "Chandler has not touched it. Declare this object again with another spec.name";

  static final String CREATING = "creating/";

  private final Stack stack;
  private final StepContext context;
  private final Map<String, String> imports = new TreeMap<>();
  private final Set<String> adopted = new HashSet<>();
  private final Map<Resource, Lookup> absent = new HashMap<>();

  private boolean findsOlder;
  private Reason whenTaken;

  OwnershipResolver(Stack stack, StepContext context) {
    this.stack = stack;
    this.context = context;
    this.whenTaken = isBound() ? Reason.Vanished : Reason.NameTaken;
  }

  /** Whether pods have a Secret for the resource, although it has never been adopted. */
  private boolean isBound() {
    var entry = context.ledger().entry();
    return entry.isBound() && context.adoption() == Adoption.ALLOWED;
  }

  /** The ids of the resources to import, by address. */
  Map<String, String> imports() {
    return imports;
  }

  boolean adopts(String address) {
    return adopted.contains(address);
  }

  /**
   * Whether a lookup found a resource that no run recorded in this Ledger created, and that may
   * therefore hold data.
   */
  boolean findsOlder() {
    return findsOlder;
  }

  /** Imports a resource that has no lookup, and has been found by other means. */
  void found(String address, String id) {
    imports.putIfAbsent(address, id);
  }

  /**
   * Decides which resources to import and which to create. Fails if a name belongs to someone else.
   */
  void lookBeforeCreating(TofuState state) {
    named(resource -> isRenamed(resource, state))
        .forEach((resource, lookup) -> claimNewName(resource, lookup, state));
    named(resource -> !state.has(resource.address())).forEach(this::claim);
    // A stack with no named resource has the settings of one that an earlier stage has.
    var mayBeSet = findsOlder || named(_ -> true).isEmpty();
    for (var resource : stack.resources()) {
      var setting = resource.setting();
      if (setting != null
          && (mayBeSet || (setting.comesLater() && state.has(stack.main().address())))
          && !state.has(resource.address())
          && setting.isSet().getAsBoolean()) {
        imports.put(resource.address(), setting.id());
      }
    }
  }

  /**
   * Finds resources that a run created but died before recording, which the removal would otherwise
   * orphan.
   */
  void lookBeforeRemoving(TofuState state) {
    if (!named(resource -> isRenamed(resource, state)).isEmpty()) {
      throw Failure.permanent(
          Reason.NameTaken,
          "This object's state is that of a resource with another name or region, which was retained",
          "It has not been touched. Set spec.deletionPolicy to Retain.");
    }
    named(resource -> !state.has(resource.address()))
        .forEach(
            (resource, lookup) -> {
              if (isOurs(resource, lookup, lookup.find())) {
                imports.put(resource.address(), lookup.importId());
              }
            });
  }

  /**
   * Whether a resource in state now belongs to someone else: either it has another owner's tag, or
   * it has no owner tag and is a different resource with the same name.
   *
   * @param now the attributes that a plan has just read, by address
   */
  boolean hasChangedHands(TofuState state, Function<String, JsonNode> now) {
    return named(it -> state.has(it.address()) && now.apply(it.address()).isObject())
        .entrySet()
        .stream()
        .anyMatch(
            it -> {
              var lookup = it.getValue();
              var attributes = now.apply(it.getKey().address());
              return lookup.seenIn(attributes) instanceof Owned owned
                  ? !isOwn(owned, lookup.seenIn(state.attributes(it.getKey().address())))
                  : !lookup
                      .incarnationIn(attributes)
                      .equals(lookup.incarnationIn(state.attributes(it.getKey().address())));
            });
  }

  /**
   * From now on, reports a taken name as {@code Vanished}, since the object has lost the resource
   * that it had.
   */
  void disowned() {
    whenTaken = Reason.Vanished;
  }

  /**
   * Whether state has this resource under another name. That happens when a retained object is
   * declared again with a new name.
   */
  boolean isRenamed(Resource resource, TofuState state) {
    var lookup = resource.lookup();
    return lookup != null
        && state.has(resource.address())
        && !lookup.idIn(state.attributes(resource.address())).equals(lookup.id());
  }

  /** Checks that the new name is free, since the resource with the old name is destroyed first. */
  private void claimNewName(Resource resource, Lookup lookup, TofuState state) {
    if ((context.adoption() != Adoption.NOT_ASKED && stack.isMain(resource))
        || !(lookup.find() instanceof Absent)) {
      throw Failure.permanent(
          Reason.NameTaken,
          "This object's state holds "
              + lookup.idIn(state.attributes(resource.address()))
              + ", which cannot be swapped for the existing or adopted "
              + lookup.id(),
          "Neither has been touched. Give the object another name.");
    }
    absent.put(resource, lookup);
  }

  private void claim(Resource resource, Lookup lookup) {
    var found = lookup.find();
    if (isOurs(resource, lookup, found)) {
      imports.put(resource.address(), lookup.importId());
      findsOlder |= !intended(resource, lookup);
      return;
    }
    switch (found) {
      case Absent _ when context.adoption() == Adoption.NOT_ASKED || !stack.isMain(resource) ->
          absent.put(resource, lookup);
      case Absent _ when isBound() ->
          throw Failure.permanent(
              Reason.Vanished,
              resource.type() + " " + lookup.id() + ", which was bound, has gone from the cloud",
              "Restore it under the same name, and run chandler reconcile.");
      case Absent _ ->
          throw Failure.permanent(
              Reason.CannotAdopt,
              "There is no " + resource.type() + " " + lookup.id() + " to adopt",
              "Check spec.name and spec.region, or remove spec.adopt to create it.");
      case Unreadable unreadable when intended(resource, lookup) ->
          throw Failure.notYetVisible(unreadable.why());
      case Unreadable unreadable ->
          throw taken(
              resource,
              lookup,
              "is in another account or region, or may not be read (" + unreadable.why() + ")",
              ANOTHER_NAME + ".");
      case Owned owned -> throw ownedByAnother(resource, lookup, owned.owner());
      case Unowned _ -> adopt(resource, lookup);
    }
  }

  private void adopt(Resource resource, Lookup lookup) {
    switch (context.adoption()) {
      case NOT_ASKED ->
          throw taken(
              resource,
              lookup,
              "exists, and is not this object's",
              ANOTHER_NAME + ", or set spec.adopt.");
      case FORBIDDEN ->
          throw Failure.permanent(
              Reason.CannotAdopt,
              "The Account does not let this namespace adopt "
                  + resource.type()
                  + " "
                  + lookup.id(),
              "List it in the Account's spec.adoptable.");
      case ALLOWED -> {
        imports.put(resource.address(), lookup.importId());
        adopted.add(resource.address());
        findsOlder = true;
      }
    }
  }

  /** Some services tag in a second call, so a crash can leave our resource with no owner tag. */
  private boolean isOurs(Resource resource, Lookup lookup, Lookup.Found found) {
    return (found instanceof Owned owned && context.ledger().lineage().isOwner(owned.owner()))
        || (found instanceof Unowned && intended(resource, lookup));
  }

  /** A module may never rewrite a tag, which then keeps an address that the object has had. */
  private boolean isOwn(Owned now, Lookup.Found inState) {
    var lineage = context.ledger().lineage();
    return lineage.isOwner(now.owner())
        || (now.equals(inState)
            && lineage.former().stream().anyMatch(it -> it.mark().equals(now.owner())));
  }

  private boolean intended(Resource resource, Lookup lookup) {
    return context.stored(intent(resource)).filter(lookup.id()::equals).isPresent();
  }

  /**
   * Runs an apply after reserving each name that it creates, checking that the name is still free,
   * and recording the intent in the Ledger. Some creates succeed twice, such as a bucket's in
   * us-east-1, so two objects could otherwise share one resource.
   */
  <T> T whileCreating(Supplier<T> apply) {
    var names = new NameClaims(context);
    try {
      absent.forEach(
          (resource, lookup) -> {
            var name = resource.type() + " " + lookup.id().toLowerCase(Locale.ROOT);
            var rival =
                context.ledger().address().isIn(name)
                    ? Optional.<Address>empty()
                    : names.claim(
                        CREATING + context.ledger().address().cloudAccount() + "/" + name);
            if (rival.isPresent() || !(lookup.find() instanceof Absent)) {
              throw Failure.temporary("Something else is creating " + name);
            }
            context.store(intent(resource), lookup.id());
          });
      return apply.get();
    } finally {
      names.release(it -> it.startsWith(CREATING));
    }
  }

  /**
   * Clears the recorded intent to create a resource, if the resource is now in state or is absent
   * from the cloud.
   */
  void settleIntent(TofuState state) {
    named(resource -> context.stored(intent(resource)).isPresent())
        .forEach(
            (resource, lookup) -> {
              if (state.has(resource.address()) || lookup.find() instanceof Absent) {
                context.store(intent(resource), null);
              }
            });
  }

  private Map<Resource, Lookup> named(Predicate<Resource> which) {
    return Maps.toMap(
        stack.resources().stream().filter(it -> it.lookup() != null).filter(which).iterator(),
        it -> requireNonNull(it.lookup()));
  }

  /**
   * Names the owner only if it is in the same namespace, where it may be this object under a former
   * name. Objects in other namespaces must not be disclosed.
   */
  private Failure ownedByAnother(Resource resource, Lookup lookup, String mark) {
    return Optional.of(mark)
        .filter(Address::isPath)
        .map(Address::parse)
        .filter(it -> it.namespace().equals(context.ledger().address().namespace()))
        .map(
            it ->
                taken(
                    resource,
                    lookup,
                    "belongs to another object, " + it.describe(),
                    "To take it over with its data, set the annotation chandler.dev/moved-from: "
                        + it.name()
                        + " here; see docs/guides/moving.md. For a new, empty one, choose another spec.name."))
        .orElseGet(() -> taken(resource, lookup, "belongs to another object", ANOTHER_NAME + "."));
  }

  private Failure taken(Resource resource, Lookup lookup, String why, String fix) {
    return Failure.permanent(whenTaken, resource.type() + " " + lookup.id() + " " + why, fix);
  }

  private static String intent(Resource resource) {
    return CREATING + resource.address();
  }
}
