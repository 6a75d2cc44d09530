package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.secrets.Publisher;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;

/** One pass over one object, of any kind. */
final class Pass<S> {
  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final ObjectKey key;
  private final Watches.Reader reader;
  private final Memory memory;
  private final Services services;
  private final Report report;
  private final References references;

  Pass(
      KindType<S, ?> kind,
      ChandlerObject<S> object,
      Watches.Reader reader,
      Memory memory,
      Services services) {
    this.kind = kind;
    this.object = object;
    this.key = ObjectKey.of(object);
    this.reader = reader;
    this.memory = memory;
    this.services = services;
    this.report = new Report(object, services);
    this.references =
        new References(
            object, kind.logic().references(object.getSpec()), reader, services.ledgers());
  }

  Progress run() {
    Progress progress;
    try {
      progress = advance();
    } catch (Failure failure) {
      progress = failure.progress(memory.patience());
    } catch (KubernetesClientException e) {
      progress = memory.patience().retry("Kubernetes: " + e.getMessage());
    }
    report.finish(progress);
    return progress;
  }

  private Progress advance() {
    checkAdmitted();
    keepServing();
    checkSpec();
    var awaited = references.awaited();
    if (awaited.isPresent()) {
      return Progress.Waiting.forEvent(Reason.WaitingForDependency, awaited.get());
    }
    var outputs = references.outputs();
    var ledger = services.ledgers().open(key, cloudAccount(outputs));
    var progress = runLine(blueprint(ledger, outputs), ledger);
    if (progress instanceof Progress.Done) {
      publish(ledger);
      memory.patience().reset();
    }
    return progress;
  }

  /**
   * A namespace that loses its place in an Account gets no more changes, and no more credentials.
   */
  private void checkAdmitted() {
    if (object.getSpec() instanceof CloudSpec spec && references.isShutOutOf(spec.account())) {
      services.publisher().forget(key);
      report.unavailable();
      throw Failure.permanent(
          Reason.NamespaceNotAdmitted,
          "Account " + spec.account() + " does not admit namespace " + key.namespace(),
          "Its spec.namespaces must select this namespace's labels.");
    }
  }

  /** Whatever is wrong with the present spec, pods go on getting what was last proven. */
  private void keepServing() {
    var accountId = object.status().accountId();
    if (kind.isCloud() && accountId != null && object.status().is(Status.AVAILABLE)) {
      try {
        publish(services.ledgers().open(key, accountId));
      } catch (Failure mayBeDrift) {
        // The line may repair the cause. If not, publishing fails again after it, and is reported.
        memory.distrust();
      }
    }
  }

  private void checkSpec() {
    var problems = kind.logic().problems(object.getSpec());
    if (!problems.isEmpty()) {
      throw Failure.permanent(Reason.InvalidSpec, Joiner.on("; ").join(problems), "Mend the spec.");
    }
  }

  /** Following an Account to another AWS account would swap the object's data for an empty copy. */
  private String cloudAccount(Map<Reference, Outputs> outputs) {
    if (!(object.getSpec() instanceof CloudSpec spec)) {
      return "";
    }
    var now = requireNonNull(outputs.get(CloudAccount.of(spec))).as(CloudAccount.class).accountId();
    var before = requireNonNullElse(object.status().accountId(), now);
    if (!before.equals(now)) {
      throw Failure.permanent(
          Reason.AccountChanged,
          "This object lives in AWS account "
              + before
              + ", and Account "
              + spec.account()
              + " now leads to "
              + now,
          "Point the Account back, and make a second Account for the other.");
    }
    return now;
  }

  private Blueprint blueprint(Ledger ledger, Map<Reference, Outputs> outputs) {
    var context =
        new Context(
            ledger.address(),
            object.getMetadata().getGeneration(),
            outputs,
            ledger.entry().saved());
    return kind.logic().blueprint(object.getSpec(), context);
  }

  private Progress runLine(Blueprint blueprint, Ledger ledger) {
    report.follow(blueprint, ledger);
    var now = services.clock().instant();
    var recheck = !services.drift().nextCheck(key, memory.checked()).isAfter(now);
    var progress =
        new Line(ledger, services.tools(), memory.patience(), report).advance(blueprint, recheck);
    if (recheck) {
      memory.checkedAt(now);
    }
    return progress;
  }

  private void publish(Ledger ledger) {
    var proven = ledger.entry().proven();
    if (proven != null && proven.binding() != null) {
      reader.subscribe(ObjectKey.secret(key.namespace(), Api.filesSecret(key.kind(), key.name())));
      reader.subscribe(
          ObjectKey.secret(key.namespace(), Api.variablesSecret(key.kind(), key.name())));
      var logic = kind.logic();
      var tools = services.tools();
      services
          .publisher()
          .publish(
              new Publisher.Source(object, proven.binding(), terms -> logic.issue(terms, tools)));
    }
  }
}
