package dev.chandler.reconciler;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.HasAccessLists;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.CommonAccess;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.manifests.Tenancy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Works out which access an object's last applied spec must give up, because its present spec, its
 * Account or another object no longer allows it.
 */
final class Narrowing<S> {
  /**
   * The last applied spec and references, without the access that is no longer allowed.
   *
   * @param fields the access lists in which the present spec differs from the basis, and is
   *     followed
   * @param references the references whose outputs differ from the basis
   * @param withdraws whether any access must be taken away
   */
  record Narrowed(
      ObjectNode spec,
      List<String> fields,
      Map<Reference, Outputs> references,
      boolean withdraws) {}

  private final KindType<S, ?> kind;
  private final Kinds kinds;
  private final ClusterObjects cluster;
  private final Optional<Tenancy> tenancy;
  private final boolean reports;

  private JsonNode wanted = MissingNode.getInstance();
  private Set<String> trustedFields = Set.of();
  private Optional<SpecLayers<S>> checked = Optional.empty();

  /**
   * Starts with no knowledge of the present spec.
   *
   * @param reports whether that spec says {@code drift: Report}
   */
  Narrowing(
      KindType<S, ?> kind,
      Kinds kinds,
      ClusterObjects cluster,
      Optional<Tenancy> tenancy,
      boolean reports) {
    this.kind = kind;
    this.kinds = kinds;
    this.cluster = cluster;
    this.tenancy = tenancy;
    this.reports = reports;
  }

  /**
   * Asks to withdraw any access that the current spec no longer lists. If the spec is invalid, only
   * the access lists that come from its Preset are trusted.
   */
  void narrowTo(SpecLayers<S> layers, boolean valid) {
    checked = Optional.of(layers).filter(_ -> valid && !kind.accessFields().isEmpty());
    trustedFields =
        Sets.filter(
            kind.accessFields(),
            it -> valid || !(layers.written().has(it) || layers.presetName().isEmpty()));
    wanted = trustedFields.isEmpty() ? wanted : Json.convert(layers.spec(), JsonNode.class);
  }

  boolean isAdmitted() {
    return tenancy.map(Tenancy::isAdmitted).orElse(true);
  }

  /**
   * Removes from the basis the access that is no longer allowed. Empty if the Account no longer
   * points to the cloud account that has the resources, in which case nothing can be done.
   */
  Optional<Narrowed> of(LedgerEntry.Basis basis, Ledger ledger) {
    wanted =
        checked
            .map(it -> new PendingReferences<>(kind, cluster).spelledAs(basis, it).spec())
            .map(it -> Json.convert(it, JsonNode.class))
            .orElse(wanted);
    var applied = Json.convert(basis.spec(), ObjectNode.class);
    var tree =
        reports ? lessWhatIsTakenAway(applied, ledger) : withNewerLists(applied, basis, ledger);
    var fields =
        trustedFields.stream()
            .filter(it -> !tree.path(it).equals(applied.path(it)))
            .sorted()
            .toList();
    var spec = Json.convert(tree, kind.specType());
    var references = withdrawnReferences(spec, basis, ledger.entry());
    var withdraws = !tree.equals(applied) || !references.isEmpty();
    if (!(spec instanceof PlacedSpec placed)) {
      return Optional.of(new Narrowed(tree, fields, references, withdraws));
    }
    var account = ReferenceResolver.accountOf(placed);
    var newest =
        cluster
            .proven(account)
            .filter(it -> LedgerLocation.accountId(it).equals(ledger.address().cloudAccount()))
            .orElse(null);
    if (newest == null) {
      return Optional.empty();
    }
    var logic = cluster.resolver().accountLogic();
    var older = basis.outputsOf(account);
    var granted =
        logic
            .whileWaiting(older, newest, kind.accessFields())
            .plus(
                isAdmitted()
                    ? tenancy.map(Tenancy::grants).orElse(Outputs.NONE)
                    : Dependencies.WITHDRAWN);
    references.put(account, granted);
    var proven = ledger.entry().proven();
    var exceeds =
        (kind.logic() instanceof GrantsAccess<S> access && access.exceeds(spec, granted))
            || (kind.logic() instanceof TemplateInstance<S> instance
                && proven != null
                && instance.exceeds(proven.outputs(), granted));
    return Optional.of(
        new Narrowed(
            tree, fields, references, withdraws || exceeds || logic.withdraws(older, newest)));
  }

  /**
   * A list that takes something away is applied whole, so that whatever replaces the lost entry
   * works too. One in which an entry has only been widened waits with the rest of its spec. A list
   * that cannot be trusted stays as maintenance last had it, or a typo would give back what an
   * earlier edit withdrew.
   */
  private ObjectNode withNewerLists(ObjectNode applied, LedgerEntry.Basis basis, Ledger ledger) {
    if (!(kind.logic() instanceof HasAccessLists<S> logic)) {
      return applied;
    }
    var narrower = Sets.filter(trustedFields, it -> !CommonAccess.keepsAll(applied, wanted, it));
    var spec = logic.narrowed(applied, wanted, narrower, ledger.entry()).deepCopy();
    new WithdrawalRecord(ledger, basis)
        .lists()
        .ifPresent(it -> spec.setAll(it.remove(trustedFields)));
    return spec;
  }

  /** A newer list may also grant something, which Report must not apply. */
  private ObjectNode lessWhatIsTakenAway(ObjectNode applied, Ledger ledger) {
    var proven = ledger.entry().proven();
    var users =
        checked.isPresent() && kind.logic() instanceof GrantsAccess<S> logic
            ? logic.withoutFormerUsers(
                ledger.address().name(),
                Json.convert(applied, kind.specType()),
                Json.convert(wanted, kind.specType()),
                proven == null ? Outputs.NONE : proven.outputs())
            : Outputs.NONE;
    if (!isAdmitted() && !kind.answersRequests()) {
      return CommonAccess.none(applied, kind.accessFields());
    }
    return CommonAccess.of(applied, wanted, trustedFields)
        .setAll(Json.convert(users, ObjectNode.class));
  }

  /**
   * New outputs for the references that are no longer shared, that now grant less, or that only an
   * unapplied spec names.
   */
  private Map<Reference, Outputs> withdrawnReferences(
      S spec, LedgerEntry.Basis basis, LedgerEntry entry) {
    var resolver = cluster.resolver();
    var withdrawn = new HashMap<Reference, Outputs>();
    for (var reference :
        kind.grantsAccess() ? kind.logic().references(spec) : List.<Reference>of()) {
      var last = basis.references().get(reference.toString());
      if (last == null || resolver.refusal(reference).isPresent() || hasEnded(reference, last)) {
        withdrawn.put(
            reference, requireNonNullElse(last, Outputs.NONE).plus(Dependencies.WITHDRAWN));
      } else if (!resolver.narrowed(reference, last).equals(last)) {
        withdrawn.put(reference, resolver.narrowed(reference, last));
      } else {
        Withdrawals.byDeleted(reference, entry, cluster)
            .ifPresent(it -> withdrawn.put(reference, it));
      }
    }
    return withdrawn;
  }

  /**
   * Whether a referenced object has lost its own access, or is essential to this one and has lost
   * its resource. Under Report, access that is withdrawn by mistake would not come back, so the
   * object's status must agree with its Ledger.
   */
  private boolean hasEnded(Reference reference, Outputs last) {
    var isManaged = kinds.named(reference.kind()).filter(KindType::isManaged).isPresent();
    var isEssential = kind.logic() instanceof GrantsAccess<S> logic && logic.isEssential(reference);
    return isManaged
        && last.text("accountId")
            .map(
                account ->
                    cluster
                        .provenIn(account, cluster.resolver().key(reference))
                        .map(it -> it.is(Outputs.WITHDRAWN))
                        .orElseGet(
                            () -> reports ? cluster.awaited(reference).isPresent() : isEssential))
            .orElse(false);
  }
}
