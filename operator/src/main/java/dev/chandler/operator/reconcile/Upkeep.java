package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Sets;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.AccessLists;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Entry;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.Layers;
import dev.chandler.kinds.account.AccountRevisions;
import dev.chandler.kinds.aws.CloudAccount;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Looks after what was last applied, while the present spec cannot be: it is invalid, waits for
 * something, or is held. No edit of a tenant's then holds on to access, or keeps drift or a refused
 * password from repair.
 */
final class Upkeep<S> {
  private final KindType<S, ?> kind;
  private final References references;
  private final Services services;
  private final Memory memory;
  private final Lines<S> lines;
  private final Publishing<S> publishing;
  private JsonNode wanted = MissingNode.getInstance();
  private Set<String> believed = Set.of();

  Upkeep(Lines<S> lines, References references, Publishing<S> publishing) {
    this.kind = lines.kind();
    this.references = references;
    this.services = lines.services();
    this.memory = lines.memory();
    this.lines = lines;
    this.publishing = publishing;
  }

  /**
   * Has it withdraw the access that the present spec lacks. Of an invalid one, only its Preset's
   * part counts.
   */
  void narrowTo(Layers<S> layers, boolean valid) {
    believed =
        Sets.filter(
            kind.logic().accessFields(),
            it -> valid || !(layers.written().has(it) || layers.presetName().isEmpty()));
    wanted = believed.isEmpty() ? wanted : Json.convert(layers.spec(), JsonNode.class);
  }

  /**
   * Withdraws what may no longer be had. The Ledger's basis stays as it was, so that every pass
   * finds the same to do until it is done.
   *
   * @param isCheckDue whether to look for drift too
   */
  void run(
      Ledger ledger, Optional<Tenancy> tenancy, BooleanSupplier isStandby, boolean isCheckDue) {
    var entry = ledger.entry();
    var basis = entry.basisInForce().orElse(entry.basis());
    if (basis == null
        || !(entry.served() || (kind.logic().grantsAccess() && Holdings.any(entry)))) {
      return;
    }
    var applied = Json.convert(basis.spec(), JsonNode.class);
    var narrowed = AccessLists.narrowed(applied, wanted, believed);
    var spec = Json.convert(narrowed, kind.specType());
    var admitted = tenancy.map(Tenancy::isAdmitted).orElse(true);
    if (!admitted && !kind.logic().grantsAccess()) {
      return;
    }
    var fresher = withdrawnReferences(spec, basis);
    var withdraws = !narrowed.equals(applied) || !fresher.isEmpty();
    if (spec instanceof PlacedSpec placed) {
      var account = CloudAccount.of(placed);
      var newest =
          references
              .proven(account)
              .filter(
                  it ->
                      it.as(CloudAccount.class).accountId().equals(ledger.address().cloudAccount()))
              .orElse(null);
      if (newest == null) {
        return;
      }
      var granted =
          AccountRevisions.whileWaiting(basis.outputsOf(account), newest)
              .plus(
                  admitted
                      ? tenancy.map(Tenancy::grants).orElse(Outputs.NONE)
                      : Dependencies.WITHDRAWN);
      withdraws |=
          kind.logic().exceeds(spec, granted)
              || AccountRevisions.withdraws(basis.outputsOf(account), newest);
      fresher.put(account, granted);
    }
    var mayRepair = admitted && entry.basisInForce().isPresent() && !lines.isSuspended();
    var checks = new AtomicBoolean(mayRepair && isCheckDue);
    var rotation = lines.rotation(spec, ledger).filter(_ -> mayRepair);
    var keepsLogin =
        rotation.isPresent()
            || (mayRepair && lines.object().status().hasReason(Reason.LoginRefused.name()));
    if ((!withdraws && !checks.get() && !keepsLogin) || isStandby.getAsBoolean()) {
      return;
    }
    Supplier<Progress> line =
        () ->
            maintain(
                kind.logic()
                    .blueprint(basis, ledger, kind.specType(), Outputs.of(narrowed), fresher),
                ledger,
                checks.getAndSet(false),
                keepsLogin);
    var progress = rotation.map(it -> it.around(line, lines.object().status())).orElseGet(line);
    if (progress instanceof Progress.Waiting waiting && waiting.retryAt() != null) {
      memory.wakeAt(waiting.retryAt());
    }
    if (progress instanceof Progress.Stalled stalled && stalled.reason() == Reason.LoginRefused) {
      lines.report().insteadOfAnyOther(stalled);
    } else if (keepsLogin && Rotation.isReplacingRefused(ledger.entry())) {
      lines.report().available(false);
    } else if (keepsLogin
        && !(withdraws && kind.logic().grantsAccess())
        && (progress instanceof Progress.Done || isRotating(progress))) {
      lines.report().available(true);
    }
  }

  private static boolean isRotating(Progress progress) {
    return progress instanceof Progress.Waiting waiting && waiting.reason() == Reason.Rotating;
  }

  private Progress maintain(
      Blueprint blueprint, Ledger ledger, boolean checks, boolean keepsLogin) {
    var started = services.clock().instant();
    var line =
        new Line(
            ledger,
            services.tools(),
            memory.upkeep(),
            new Orders(checks, "", Adoption.NOT_ASKED),
            checks ? lines.report().ofDrift() : new Line.Observer() {});
    var progress = line.maintain(blueprint);
    if (line.hasChanged()) {
      // A held plan's id covers the state that it starts from.
      memory.wakeAt(services.clock().instant());
    }
    lines.recordCheck(line, checks, started);
    if (keepsLogin && progress instanceof Progress.Done) {
      lines.publishProven(ledger, publishing);
      memory.upkeep().reset();
    }
    return progress;
  }

  /**
   * Those that are no longer shared, and those that only a spec which has not been applied names.
   */
  private Map<Reference, Outputs> withdrawnReferences(S spec, Entry.Basis basis) {
    var withdrawn = new HashMap<Reference, Outputs>();
    for (var reference :
        kind.logic().grantsAccess() ? kind.logic().references(spec) : List.<Reference>of()) {
      var last = basis.references().get(reference.toString());
      if (last == null || references.refusal(reference).isPresent()) {
        withdrawn.put(
            reference, requireNonNullElse(last, Outputs.NONE).plus(Dependencies.WITHDRAWN));
      } else if (!references.shown(reference, last).equals(last)) {
        withdrawn.put(reference, references.shown(reference, last));
      }
    }
    return withdrawn;
  }
}
