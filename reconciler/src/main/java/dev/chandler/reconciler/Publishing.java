package dev.chandler.reconciler;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.core.Adoption;
import dev.chandler.core.Binding;
import dev.chandler.core.BoundNames;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.IssuesCredentials;
import dev.chandler.core.kind.Kind;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.Tenancy;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.Publisher;
import dev.chandler.reconciler.cluster.StoredObject;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps one object's Secrets in line with its Ledger, during one reconcile. */
final class Publishing<S> {
  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final Optional<Tenancy> tenancy;
  private final ClusterReader reader;
  private final Publisher publisher;
  private @Nullable Binding published;

  Publishing(
      StoredObject<S> stored,
      Optional<Tenancy> tenancy,
      ClusterReader reader,
      Publisher publisher) {
    this.kind = stored.kind();
    this.object = stored.object();
    this.tenancy = tenancy;
    this.reader = reader;
    this.publisher = publisher;
  }

  /**
   * Publishes the last proven binding. It publishes nothing if the Account no longer allows the
   * binding, or if the password no longer works because the Ledger is out of date or the password
   * is being replaced.
   */
  void publish(LedgerEntry entry) {
    if (Rotation.isBehind(entry, object.status())
        || mayNoLongerBind(entry)
        || entry.recorded(LedgerFact.PASSWORD_REPLACED).isPresent()) {
      return;
    }
    Optional.ofNullable(entry.proven())
        .filter(it -> !isOutdated(it))
        .flatMap(this::source)
        .ifPresent(
            source -> {
              subscribeTo(source);
              if (!source.binding().equals(published)) {
                publisher.publish(source);
                published = source.binding();
              }
            });
  }

  /**
   * Publishes a binding for an object whose resource has moved. Returns whether it could.
   *
   * @param adapted turns each value of the binding into the one for this object's pods
   */
  boolean publishAs(LedgerEntry entry, SecretOptions options, UnaryOperator<String> adapted) {
    var proven = entry.proven();
    var binding = proven == null ? null : proven.binding();
    if (proven == null || binding == null || isOutdated(proven)) {
      publisher.forget(ObjectKey.of(object));
      return false;
    }
    if (Rotation.isBehind(entry, object.status())
        || entry.recorded(LedgerFact.PASSWORD_REPLACED).isPresent()) {
      return false;
    }
    var source = new Publisher.Source(object, binding.with(adapted), options, issuer(kind.logic()));
    subscribeTo(source);
    publisher.publish(source);
    return true;
  }

  private void subscribeTo(Publisher.Source source) {
    var namespace = object.getMetadata().getNamespace();
    source.secretNames().forEach(it -> reader.subscribe(ObjectKey.secret(namespace, it)));
  }

  /** Withdraws credentials that the object may no longer have. Returns whether there were any. */
  boolean withdrawWhatIsOutdated(Supplier<Optional<Ledger>> ledger) {
    if (published != null || tenancy.isEmpty() || !kind.grantsAccess()) {
      return false;
    }
    var outdated = ledger.get().map(it -> it.entry().proven()).filter(this::isOutdated);
    outdated.ifPresent(this::withdraw);
    return outdated.isPresent();
  }

  /** Whether the object binds another tool's resource, and may no longer adopt that. */
  boolean mayNoLongerBind(LedgerEntry entry) {
    var proven = entry.proven();
    return entry.isBound()
        && proven != null
        && tenancy.filter(it -> !mayAdopt(it, proven.outputs().as(BoundNames.class))).isPresent();
  }

  private boolean mayAdopt(Tenancy rights, BoundNames bound) {
    return rights.adoption(kind.name(), (CloudSpec) object.getSpec()) == Adoption.ALLOWED
        && bound.boundNames().stream().allMatch(it -> rights.mayAdopt(kind.name(), it));
  }

  /** Removes the short-lived credentials of the last proven binding, if it has any. */
  void withdraw(LedgerEntry entry) {
    Optional.ofNullable(entry.proven()).ifPresent(this::withdraw);
  }

  private void withdraw(LedgerEntry.Proven proven) {
    source(proven)
        .filter(it -> it.binding().lease() != null)
        .ifPresent(publisher::publishWithoutCredentials);
  }

  private boolean isOutdated(LedgerEntry.Proven proven) {
    return tenancy
        .filter(
            it ->
                !it.isAdmitted()
                    || (kind.logic() instanceof GrantsAccess<S> logic
                        && !logic.stillServes(object.getSpec(), proven.outputs(), it.grants())))
        .isPresent();
  }

  private Optional<Publisher.Source> source(LedgerEntry.Proven proven) {
    if (proven.binding() == null || !(object.getSpec() instanceof CloudSpec cloud)) {
      return Optional.empty();
    }

    return Optional.of(
        new Publisher.Source(
            object,
            proven.binding(),
            requireNonNullElse(cloud.secret(), SecretOptions.NONE),
            issuer(kind.logic())));
  }

  /**
   * The function that issues credentials. The publisher keeps it between reconciles, so it must
   * capture nothing but the kind's logic.
   */
  private static Function<Outputs, TemporaryCredentials> issuer(Kind<?> logic) {
    return terms -> ((IssuesCredentials<?>) logic).issue(terms);
  }
}
