package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Sharing;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.Requests;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.IssuesCredentials;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceFields;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Checks that a move to another namespace gives that namespace no more than the Account allows it,
 * and breaks no link. A link within one namespace needs no consent, but one across two does.
 *
 * @param key the new object, whose view of the cluster is {@code cluster}
 */
record NamespaceCrossing<S>(
    KindType<S, ?> kind,
    ObjectKey key,
    S spec,
    Ledger old,
    ClusterObjects cluster,
    ClusterReader reader,
    Environment environment) {

  /**
   * Makes the checks.
   *
   * @throws Failure if one fails
   */
  void check(Map<Reference, Outputs> references) {
    checkAccount(requireNonNull(references.get(ReferenceResolver.accountOf((CloudSpec) spec))));
    checkOwnLinks();
    new Referrers(reader, environment).inItsNamespace(old).forEach(this::checkReferrer);
    checkPods();
  }

  private String oldNamespace() {
    return old.address().namespace();
  }

  private void checkAccount(Outputs account) {
    var cloud = (CloudSpec) spec;
    var adoption = cluster.resolver().tenancy(cloud).map(it -> it.adoption(kind.name(), cloud));
    if (old.entry().isAdopted() && !adoption.equals(Optional.of(Adoption.ALLOWED))) {
      throw Failure.moveRefused(
          "The resource was adopted, so namespace "
              + key.namespace()
              + " must be allowed to adopt it too",
          "Set spec.adopt here, and list it for this namespace in the Account's spec.adoptable.");
    }
    var proven = requireNonNull(old.entry().proven()).outputs();
    if ((kind.logic() instanceof GrantsAccess<S> access && access.exceeds(spec, account))
        || (kind.logic() instanceof TemplateInstance<S> instance
            && instance.exceeds(proven, account))) {
      throw Failure.moveRefused(
          "Account "
              + cloud.account()
              + " does not allow namespace "
              + key.namespace()
              + " all the access that this spec has",
          "Ask the Account's owner to allow it what namespace " + oldNamespace() + " has.");
    }
  }

  private void checkOwnLinks() {
    var requests = new Requests(old.entry()).made();
    var oldView = new ClusterObjects(oldNamespace(), reader, environment).resolver();
    for (var request : requests) {
      if (request.pins()) {
        throw Failure.moveRefused(
            old.address().describe()
                + " needs "
                + oldView.key(request.owner())
                + ", which cannot be used from another namespace",
            "It can only be renamed within its namespace.");
      }
    }
    var before = requireNonNull(old.entry().basis()).references().keySet();
    for (var reference : kind.logic().references(spec)) {
      var ownerKind = environment.kinds().named(reference.kind()).filter(KindType::isCloud);
      if (ownerKind.isEmpty()) {
        continue;
      }
      var owner = cluster.resolver().key(reference);
      if (before.contains(reference.toString()) && !oldView.key(reference).equals(owner)) {
        throw Failure.moveRefused(
            reference
                + " means "
                + owner
                + " in this namespace, and has meant "
                + oldView.key(reference),
            "Write " + MoveIntent.spelled(oldView.key(reference), key.namespace()) + ".");
      }
      if (!owner.namespace().equals(key.namespace())) {
        var wanted = extents(kind, spec, reference, requests, it -> oldView.key(it).equals(owner));
        cluster
            .spec(owner)
            .ifPresent(it -> checkExtents(key.toString(), wanted, owner, ownerKind.get(), it));
      }
    }
  }

  private void checkReferrer(Referrers.Referrer referrer) {
    var user = referrer.address().describe();
    if (!referrer.isLive()) {
      throw Failure.moveRefused(
          user + " was retained and still uses it, which the new namespace could never withdraw",
          "Declare that object again, or run chandler purge on it.");
    }
    var basis = requireNonNull(referrer.entry().basis());
    var userSpec = Json.convert(basis.spec(), JsonNode.class);
    var requests = new Requests(referrer.entry()).made();
    for (var reference : referrer.references()) {
      var name = MoveIntent.spelled(key, oldNamespace());
      if (!(spec instanceof SharedSpec shared)
          || new ReferenceFields<>(referrer.kind()).renamed(userSpec, reference, name).isEmpty()) {
        throw Failure.moveRefused(
            user + " uses it in a way that works only within one namespace",
            "Remove that use first, or rename it within its namespace.");
      }
      var selector = shared.sharedNamespaces();
      var labels = reader.namespace(oldNamespace()).map(it -> it.getMetadata().getLabels());
      if (selector == null || labels.filter(selector::matches).isEmpty()) {
        throw Failure.moveRefused(
            user + " uses it, and would lose its access",
            "Make spec.sharedWith select namespace "
                + oldNamespace()
                + ", or remove that use first.");
      }
      checkExtents(
          user,
          extents(
              referrer.kind(),
              basis.spec().as(referrer.kind().specType()),
              reference,
              requests,
              reference::equals),
          key,
          kind,
          spec);
    }
  }

  private static <U> List<Sharing.Extent> extents(
      KindType<U, ?> user,
      Object spec,
      Reference used,
      List<Request> requests,
      Predicate<Reference> isOwner) {
    var inSpec =
        user.logic() instanceof Movable<U> logic
            ? logic.extentsOf(user.specType().cast(spec), used)
            : List.<Sharing.Extent>of();
    var asked =
        requests.stream()
            .filter(it -> isOwner.test(it.owner()))
            .flatMap(it -> Users.extentOf(it).stream());
    return inSpec.isEmpty() ? asked.toList() : inSpec;
  }

  private static <O> void checkExtents(
      String user, List<Sharing.Extent> wanted, ObjectKey owner, KindType<O, ?> kind, Object spec) {
    var most =
        kind.logic() instanceof Movable<O> logic
            ? logic.sharedExtent(kind.specType().cast(spec)).orElse(null)
            : null;
    for (var extent : wanted) {
      if (most != null && !most.covers(extent)) {
        throw Failure.moveRefused(
            user + " needs " + extent + ", and " + owner + " gives other namespaces only " + most,
            "Ask for less first, or widen spec.sharedWith if the kind allows that.");
      }
    }
  }

  /** Credentials serve one namespace, so the old namespace's pods would lose theirs. */
  private void checkPods() {
    if (!(kind.logic() instanceof IssuesCredentials)) {
      return;
    }
    var from = Ledgers.keyOf(old.address());
    var applied = (CloudSpec) requireNonNull(old.entry().basis()).spec().as(kind.specType());
    var secrets =
        requireNonNullElse(applied.secret(), SecretOptions.NONE).secrets(from.kind(), from.name());
    var pods = environment.consumers().podsUsing(from, secrets);
    if (!pods.isEmpty()) {
      throw Failure.temporary(
          "Waiting until no pod uses "
              + from
              + ", since "
              + pods.getFirst()
              + " would lose its credentials. To run in both namespaces at once, declare a second "
              + kind.name()
              + " instead");
    }
  }
}
