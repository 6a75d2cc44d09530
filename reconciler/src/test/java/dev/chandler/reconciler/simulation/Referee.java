package dev.chandler.reconciler.simulation;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.FormatMethod;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.PasswordSpec;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.Change;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Checks the rules of docs/explanation/architecture.md from outside the operator. It knows what
 * people have done, and sees the cloud, the statuses and the Secrets, but reads no Ledger.
 */
final class Referee {
  private final Supplier<MemoryCluster> cluster;

  /** For each object: the approvals that no loss or adoption has used up. */
  private final SetMultimap<String, String> approvals = HashMultimap.create();

  /** For each object: how many more new passwords have a cause. */
  private final Multiset<String> passwordCauses = HashMultiset.create();

  private final Set<String> passwordsSeen = new HashSet<>();

  /** Objects with changes by hand, which the operator cannot know of before a drift check. */
  private final Set<String> tampered = new HashSet<>();

  private final Set<String> ledgersRestored = new HashSet<>();
  private final Set<String> madeResources = new HashSet<>();
  private final Set<String> adopters = new HashSet<>();

  /** The resources that pods may have stored data in, since a Secret has named them. */
  private final Set<ScriptedCloud.Resource> served = new HashSet<>();

  /** Objects whose resources belong to an earlier namespace of the same name. */
  private final Set<String> earlierNamespaces = new HashSet<>();

  /** Objects that someone has let bind a resource without adopting it. */
  private final Set<String> binders = new HashSet<>();

  /** Objects whose last edit under Repair was not finished. A withdrawal may finish its grants. */
  private final Set<String> interrupted = new HashSet<>();

  /** What must hold once the write that is under way has taken effect. */
  private Runnable afterWrite = () -> {};

  private boolean isAdmitted = true;
  private boolean isOwner = true;

  Referee(Supplier<MemoryCluster> cluster) {
    this.cluster = cluster;
  }

  void approved(String object, Status.HeldPlan plan) {
    if (plan.id().startsWith(Change.CLUSTER_WIDE)) {
      earlierNamespaces.remove(object);
    } else if (plan.summary().startsWith("bind ")) {
      binders.add(object);
    } else {
      approvals.put(object, plan.id());
    }
  }

  void askedToRotate(String object) {
    passwordCauses.add(object);
  }

  void tamperedWith(String object) {
    tampered.add(object);
    passwordCauses.add(object);
  }

  void ledgerRestored(String object) {
    tamperedWith(object);
    // A restored Ledger may also have forgotten the last request to rotate.
    passwordCauses.add(object);
    ledgersRestored.add(object);
  }

  void admitted(boolean whether) {
    isAdmitted = whether;
  }

  void rebuilt() {
    isOwner = false;
  }

  /** A takeover vouches for the namespaces that exist. */
  void tookOver() {
    if (!isOwner) {
      earlierNamespaces.clear();
    }
    isOwner = true;
  }

  /**
   * A standby cannot tell a new namespace from a restored one, since all its namespaces are new.
   */
  void namespaceRecreated() {
    isAdmitted = true;
    if (!isOwner) {
      return;
    }
    cloud().resources.values().stream()
        .filter(served::contains)
        .forEach(it -> earlierNamespaces.add(name(Address.parse(it.owner))));
  }

  boolean hasNeverMadeAResource(String object) {
    return !madeResources.contains(object);
  }

  boolean hasAdopted(String object) {
    return adopters.contains(object);
  }

  /** Whether the object is Ready, and nothing else is about to change it. */
  boolean isQuiet(String object) {
    return isOwner
        && !tampered.contains(object)
        && cluster.get().due().isEmpty()
        && cluster
            .get()
            .find(object)
            .filter(it -> it.currently(Status.READY) && !it.isMarkedForDeletion())
            .isPresent();
  }

  void beforeCloudWrite(ScriptedCloud.Write write) {
    var object = name(write.by());
    var resource = write.resource();
    var isRole = write.by().kind().equals("Identity");
    require(isOwner, "A cluster that has not taken over made %s", write);
    require(
        isAdmitted || (isRole && Set.of(Verb.UPDATE, Verb.WITHDRAW).contains(write.verb())),
        "A namespace that is not admitted got %s",
        write);
    require(
        !earlierNamespaces.contains(object) || ledgersRestored.contains(object),
        "A new namespace changed what an earlier one retained: %s",
        write);
    require(
        resource == null
            || write.by().mark().equals(resource.owner)
            || (write.verb() == Verb.ADOPT && resource.owner == null),
        "An object changed a resource that is not its own: %s",
        write);

    require(
        reports(cluster.get().find(object).orElseThrow()) == (write.verb() == Verb.WITHDRAW),
        "Under Report, and only there, a write must be a mere withdrawal: %s",
        write);
    switch (write.verb()) {
      case WITHDRAW -> {
        var before = access(resource);
        afterWrite =
            () ->
                require(
                    before.containsAll(access(resource))
                        || ledgersRestored.contains(object)
                        || interrupted.contains(object),
                    "A withdrawal under Report granted something: %s",
                    write);
      }
      case CREATE -> {
        // A known limit: a Ledger from before its object was deleted and declared again has the old
        // name, and a role is recreated with no approval.
        require(
            (isRole && ledgersRestored.contains(object))
                || cloud().resources.values().stream()
                    .noneMatch(it -> write.by().mark().equals(it.owner)),
            "An object got a second resource: %s",
            write);
        madeResources.add(object);
        passwordCauses.add(object);
      }
      case ADOPT -> {
        useApproval(object, write);
        adopters.add(object);
      }
      case KEEP_LESS -> useApproval(object, write);
      case DESTROY -> checkDestroy(object, write, isRole);
      case RETIRE_PASSWORD ->
          require(
              tampered.contains(object)
                  || cluster.get().behind(cluster.get().key(object), null).isEmpty(),
              "A password was retired while pods used it: %s",
              write);
      case UPDATE, SET_PASSWORD -> {}
    }
  }

  private static boolean reports(ChandlerObject<?> object) {
    return ReportableSpec.reports(object.getSpec());
  }

  private static Set<String> access(ScriptedCloud.Resource role) {
    return Set.copyOf(Splitter.on(',').omitEmptyStrings().splitToList(role.settings.get("access")));
  }

  private void checkDestroy(String object, ScriptedCloud.Write write, boolean isRole) {
    var live = cluster.get().find(object).orElseThrow();
    if (!live.isMarkedForDeletion()) {
      useApproval(object, write);
      return;
    }
    var asked = cluster.get().spec(object).path("deletionPolicy").asText();
    require(
        asked.equals("Delete") || (asked.isEmpty() && isRole && !write.resource().adopted),
        "A deletion destroyed what it was to retain: %s",
        write);
  }

  private void useApproval(String object, ScriptedCloud.Write write) {
    var unused = approvals.get(object).iterator();
    require(unused.hasNext(), "There was no unused approval for %s", write);
    unused.next();
    unused.remove();
  }

  /** The rules that hold after every write, and so wherever the operator is killed. */
  void checkAlways() {
    afterWrite.run();
    afterWrite = () -> {};
    for (var object : Move.OBJECTS) {
      var live = cluster.get().find(object).orElse(null);
      var secret = cluster.get().secret(object);
      if (live == null) {
        continue;
      }
      if (!reports(live) && live.currently(Status.READY)) {
        interrupted.remove(object);
      } else if (!reports(live)) {
        interrupted.add(object);
      }
      if (secret != null) {
        require(
            !earlierNamespaces.contains(object) || ledgersRestored.contains(object),
            "A new namespace got the Secret of an earlier one's %s",
            object);
        Optional.ofNullable(cloud().resources.get(secret.get("name")))
            .filter(it -> it.owner != null)
            .ifPresent(served::add);
        var named = cloud().resources.get(secret.get("name"));
        require(
            named == null || named.owner != null || binders.contains(object),
            "%s has a Secret for another's resource, with no approval",
            object);
        checkPasswordHasACause(object, live, secret.get("password"));
      }
      if (live.currently(Status.READY) && !tampered.contains(object)) {
        requireWorks(object);
      }
    }
  }

  private void checkPasswordHasACause(String object, ChandlerObject<?> live, String password) {
    if (live.getSpec() instanceof PasswordSpec spec && spec.rotateEvery() != null) {
      passwordCauses.setCount(object, 100);
    }
    if (password != null && passwordsSeen.add(password)) {
      require(passwordCauses.remove(object), "%s got a new password for no reason", object);
    }
  }

  private void requireWorks(String object) {
    var secret = cluster.get().secret(object);
    var resource = secret == null ? null : cloud().resources.get(secret.get("name"));
    require(resource != null, "%s is Ready, and its Secret names no resource", object);
    require(
        !secret.containsKey("password") || resource.passwords.contains(secret.get("password")),
        "%s is Ready, and its password is refused",
        object);
  }

  /** The rules that hold once the faults have ended, and a drift check has been made. */
  void checkAtRest() {
    for (var object : Move.OBJECTS) {
      cluster.get().find(object).ifPresent(it -> checkAtRest(object, it));
    }
    for (var event : cluster.get().events) {
      require(!event.contains("A fault in Chandler"), "%s", event);
      require(
          passwordsSeen.stream().noneMatch(event::contains),
          "An Event shows a password: %s",
          event);
    }
  }

  private void checkAtRest(String object, ChandlerObject<?> live) {
    var summary = cluster.get().summary(object);
    var reason = summary.replaceFirst(":.*", "");
    require(
        Objects.equals(live.status().observedGeneration(), live.getMetadata().getGeneration()),
        "%s was never reconciled",
        object);
    require(
        !live.isMarkedForDeletion() || reason.equals("Suspended"),
        "%s is still being deleted: %s",
        object,
        summary);
    require(
        live.status().is(Status.READY)
            || live.status().is(Status.STALLED)
            || Set.of("Suspended", "WaitingForDependency", "Standby", "Rotating").contains(reason),
        "%s has not come to rest: %s",
        object,
        summary);
    if (!isOwner) {
      return;
    }
    require(!reason.equals("Standby"), "%s is on standby in the cluster that owns it", object);
    var resource = cluster.get().resource(object);
    if (live.status().is(Status.READY)) {
      requireWorks(object);
      require(
          !"by hand".equals(resource.settings.get("tags"))
              || (reports(live) && live.status().differences().toString().contains("by hand")),
          "%s is Ready, and its drift has been neither repaired nor reported",
          object);
    }
    if (live.getSpec() instanceof IdentitySpec spec
        && resource != null
        && !earlierNamespaces.contains(object)
        && !ledgersRestored.contains(object)) {
      checkAccess(spec, access(resource));
    }
  }

  private void checkAccess(IdentitySpec spec, Set<String> granted) {
    require(
        isAdmitted || granted.isEmpty(),
        "A namespace that is not admitted still has access to %s",
        granted);
    var isApplicable = !spec.suspends() && !spec.tags().containsKey("invalid");
    require(
        !isApplicable
            || spec.access().stream()
                .map(IdentitySpec.Access::bucket)
                .collect(toSet())
                .containsAll(granted),
        "Access to %s was not withdrawn",
        granted);
  }

  /** Compares a plan with what the operator then did. */
  void checkPlan(String object, PlanRequest.Result plan, List<ScriptedCloud.Write> writes) {
    var status = cluster.get().status(object);
    var changed =
        writes.stream()
            .anyMatch(
                it ->
                    name(it.by()).equals(object)
                        && it.verb() != Verb.SET_PASSWORD
                        && it.verb() != Verb.RETIRE_PASSWORD);
    if (plan.needsApproval()) {
      require(
          status.plan() == null ? changed : status.plan().id().equals(plan.id()),
          "The plan had the id %s, and then: %s",
          plan.id(),
          cluster.get().summary(object));
    } else if (plan.error().isEmpty()) {
      require(
          !status.is(Status.STALLED),
          "The plan showed no obstacle, and then: %s",
          cluster.get().summary(object));
      var outsideTheCloud =
          List.of("what a deletion leaves", "published Secret", "supplied password");
      require(
          changed
              == !plan.actions().stream().allMatch(it -> outsideTheCloud.contains(it.resource())),
          "The plan had %s, and the operator made %s",
          plan.actions(),
          writes);
    }
  }

  private ScriptedCloud cloud() {
    return cluster.get().world.cloud;
  }

  private static String name(Address address) {
    return address.kind() + "/" + address.name();
  }

  @FormatMethod
  private static void require(boolean holds, String otherwise, Object... arguments) {
    if (!holds) {
      throw new AssertionError(otherwise.formatted(arguments));
    }
  }
}
