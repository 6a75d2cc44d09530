package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.core.Binding;
import dev.chandler.core.Entry;
import dev.chandler.core.Fact;
import dev.chandler.core.Ledger;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.secrets.Publisher;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps one object's Secrets true to its Ledger, for one pass. */
final class Publishing<S> {
  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final Optional<Tenancy> tenancy;
  private final Watches.Reader reader;
  private final Services services;
  private @Nullable Binding published;

  Publishing(
      Subject<S> subject, Optional<Tenancy> tenancy, Watches.Reader reader, Services services) {
    this.kind = subject.kind();
    this.object = subject.object();
    this.tenancy = tenancy;
    this.reader = reader;
    this.services = services;
  }

  /**
   * Publishes what was last proven, unless the Ledger is behind, and so has a password that no
   * longer works.
   */
  void publish(Entry entry) {
    if (Rotation.isBehind(entry, object.status())
        || entry.recorded(Fact.PASSWORD_REPLACED).isPresent()) {
      return;
    }
    Optional.ofNullable(entry.proven())
        .filter(it -> !isOutdated(it))
        .flatMap(this::source)
        .ifPresent(
            source -> {
              source
                  .secretNames()
                  .forEach(
                      name ->
                          reader.subscribe(
                              ObjectKey.secret(object.getMetadata().getNamespace(), name)));
              if (!source.binding().equals(published)) {
                services.publisher().publish(source);
                published = source.binding();
              }
            });
  }

  /** Takes away the credentials that may no longer be had. Returns whether there were any such. */
  boolean withdrawWhatIsOutdated(Supplier<Optional<Ledger>> ledger) {
    if (published != null || tenancy.isEmpty() || !kind.logic().grantsAccess()) {
      return false;
    }
    var outdated = ledger.get().map(it -> it.entry().proven()).filter(this::isOutdated);
    outdated
        .flatMap(this::source)
        .filter(it -> it.binding().lease() != null)
        .ifPresent(services.publisher()::publishSteadyPart);
    return outdated.isPresent();
  }

  private boolean isOutdated(Entry.Proven proven) {
    return tenancy
        .filter(
            it ->
                !it.isAdmitted()
                    || !kind.logic().stillServes(object.getSpec(), proven.outputs(), it.grants()))
        .isPresent();
  }

  private Optional<Publisher.Source> source(Entry.Proven proven) {
    if (proven.binding() == null || !(object.getSpec() instanceof CloudSpec cloud)) {
      return Optional.empty();
    }
    var logic = kind.logic();
    var tools = services.tools();
    return Optional.of(
        new Publisher.Source(
            object,
            proven.binding(),
            requireNonNullElse(cloud.secret(), SecretOptions.NONE),
            terms -> logic.issue(terms, tools)));
  }
}
