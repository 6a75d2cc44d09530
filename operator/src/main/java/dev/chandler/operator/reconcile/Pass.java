package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.Recipe;
import dev.chandler.api.ResourceSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.api.Status;
import dev.chandler.core.Adoption;
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.Entry;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.kinds.recipe.ResourceKind;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.secrets.Publisher;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One pass over one object that is to exist, of any kind. */
final class Pass<S> {
  private static final Duration STANDBY_POLL = Duration.ofSeconds(15);

  /** After this a later spec gets its turn, as it may be what mends the trouble. */
  private static final Duration LONGEST_CHANGE_OF_PASSWORD = Duration.ofMinutes(30);

  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final JsonNode written;
  private final ObjectKey key;
  private final Watches.Reader reader;
  private final Memory memory;
  private final Services services;
  private final Report report;
  private final References references;
  private final Optional<Tenancy> tenancy;
  private @Nullable Binding published;
  private boolean ranLine;

  Pass(Subject<S> subject, Watches.Reader reader, Memory memory, Services services, Report report) {
    this.kind = subject.kind();
    this.object = subject.object();
    this.written = subject.written();
    this.key = ObjectKey.of(object);
    this.reader = reader;
    this.memory = memory;
    this.services = services;
    this.report = report;
    this.references = new References(key.namespace(), reader, services.ledgers());
    this.tenancy =
        object.getSpec() instanceof CloudSpec cloud ? references.tenancy(cloud) : Optional.empty();
  }

  Progress run() {
    try {
      checkAdmitted();
      keepServing();
      return finishChangeOfPassword().orElseGet(this::converge);
    } finally {
      withdrawWhatIsOutdated();
      if (!ranLine) {
        tenancy.ifPresent(
            it -> new Revocation<>(kind, object, references, services, memory).run(it));
      }
    }
  }

  private Progress converge() {
    if (object.getSpec() instanceof ManagedSpec managed && managed.suspends()) {
      return Report.SUSPENDED;
    }
    var layers = references.layers(kind, written, object.status().name() == null);
    kind.checkSpec(key.name(), layers);
    var spec = layers.spec();
    references.requireNoCycle(kind, key.name(), spec);
    kind.logic().watched(key.name(), spec).forEach(references::watch);
    var found = Dependencies.of(kind.logic(), spec, object, references, services.ledgers());
    if (kind.isCloud() && tenancy.isEmpty()) {
      throw Failure.awaiting("Waiting to see namespace " + key.namespace());
    }
    var site = Site.of(key, spec, found.outputs(), object.status().accountId(), services.ledgers());
    var standby = services.ledgers().enrol(site.address(), site.home());
    var ledger = site.open(services.ledgers());
    var needs = paced(spec, found, ledger);
    var progress =
        standby
            ? standBy(spec, blueprint(spec, needs, ledger), ledger)
            : advance(spec, needs, ledger);
    if (!(progress instanceof Progress.Done done)) {
      return progress;
    }
    return object instanceof Recipe recipe
        ? new RecipeRollout(reader, references).progress(recipe, done)
        : needs.obstacle().map(it -> it.progress(memory.patience())).orElse(done);
  }

  private Dependencies paced(S spec, Dependencies needs, Ledger ledger) {
    if (!(spec instanceof ResourceSpec resource)) {
      return needs;
    }
    var paced = new RecipeRollout(reader, references).pace(object, resource, needs, ledger.entry());
    report.following(
        requireNonNull(paced.outputs().get(ResourceKind.recipeOf(resource)))
            .text("revision")
            .orElseThrow());
    return paced;
  }

  /**
   * A namespace that loses its place in an Account gets no more changes, and no more credentials.
   */
  private void checkAdmitted() {
    if (tenancy.isPresent() && !tenancy.get().isAdmitted()) {
      services.publisher().forget(key);
      report.available(false);
      throw tenancy.get().refusal();
    }
  }

  /** Last, so that credentials which the pass replaces are never missing in between. */
  private void withdrawWhatIsOutdated() {
    var accountId = object.status().accountId();
    if (published != null
        || accountId == null
        || tenancy.isEmpty()
        || !kind.logic().grantsAccess()) {
      return;
    }
    var proven = services.ledgers().open(key, accountId).entry().proven();
    if (proven != null && isOutdated(proven)) {
      report.available(false);
      source(proven)
          .filter(it -> it.binding().lease() != null)
          .ifPresent(services.publisher()::publishSteadyPart);
    }
  }

  private boolean isOutdated(Entry.Proven proven) {
    return tenancy
        .filter(
            it ->
                !it.isAdmitted()
                    || !kind.logic().stillServes(object.getSpec(), proven.outputs(), it.grants()))
        .isPresent();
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

  /**
   * By the spec that it began with, so that a later edit cannot keep the new password from the
   * Secret. Empty unless it is to be waited for.
   */
  private Optional<Progress> finishChangeOfPassword() {
    var accountId = object.status().accountId();
    if (accountId == null || object.status().password() == null) {
      return Optional.empty();
    }
    var ledger = services.ledgers().open(key, accountId);
    var entry = ledger.entry();
    var basis = entry.basis();
    if (basis == null
        || kind.logic()
            .passwordRules(basis.spec().as(kind.specType()))
            .filter(it -> Rotation.isUnfinished(entry, it))
            .isEmpty()
        || services.ledgers().enrol(ledger.address(), Optional.empty())) {
      return Optional.empty();
    }
    var giveUp =
        Instant.ofEpochSecond(requireNonNull(entry.password()).since())
            .plus(LONGEST_CHANGE_OF_PASSWORD);
    return kind.logic()
        .lastBlueprint(ledger, kind.specType(), Outputs.NONE, Map.of())
        .map(it -> runLine(it, ledger, basis, Adoption.NOT_ASKED, false))
        .filter(
            it -> it instanceof Progress.Waiting && services.clock().instant().isBefore(giveUp));
  }

  private Blueprint blueprint(S spec, Dependencies needs, Ledger ledger) {
    var blueprint =
        kind.logic()
            .blueprint(
                spec, Context.of(ledger, object.getMetadata().getGeneration(), needs.outputs()));
    report.follow(blueprint, ledger);
    return blueprint;
  }

  private Progress advance(S spec, Dependencies needs, Ledger ledger) {
    var adoption =
        tenancy
            .map(it -> it.adoption(kind.name(), (CloudSpec) spec))
            .orElseGet(() -> Tenancy.adoptionByThePlatform(spec));
    var asked = new AtomicBoolean(object.awaitsReconcile());
    Supplier<Progress> line =
        () ->
            runLine(
                blueprint(spec, needs, ledger),
                ledger,
                Entry.Basis.of(spec, needs.outputs()),
                adoption,
                asked.getAndSet(false));
    return kind.logic()
        .passwordRules(spec)
        .map(
            rules ->
                new Rotation(
                        new PasswordSources(key, (CloudSpec) spec, rules, reader),
                        object.annotation(Annotations.ROTATE),
                        ledger,
                        services,
                        memory)
                    .around(line))
        .orElseGet(line);
  }

  private Progress runLine(
      Blueprint blueprint, Ledger ledger, Entry.Basis basis, Adoption adoption, boolean asked) {
    ranLine = true;
    var now = services.clock().instant();
    var recheck = asked || !services.drift().nextCheck(key, memory.checked()).isAfter(now);
    var orders = new Orders(recheck, asked, object.annotation(Annotations.APPROVE), adoption);
    var progress =
        new Line(ledger, services.tools(), memory.patience(), orders, report)
            .advance(blueprint, basis);
    if (recheck) {
      memory.checkedAt(now);
    }
    if (progress instanceof Progress.Done done) {
      publish(ledger);
      report.published(ledger.entry().password());
      if (object instanceof Account account) {
        new StateCustody(account, services, report).keep(done.outputs().as(CloudAccount.class));
      }
      done.outputs().text(Outputs.PENDING).ifPresent(_ -> memory.wakeAt(memory.poll()));
      memory.patience().reset();
    }
    return progress;
  }

  /** Another cluster owns the state. This one only publishes what that one has proven. */
  private Progress standBy(S spec, Blueprint blueprint, Ledger ledger) {
    report.standingBy();
    publish(ledger);
    var entry = ledger.entry();
    var next = services.clock().instant().plus(STANDBY_POLL);
    report.available(entry.proven() != null);
    if (entry.password() != null) {
      // The owner may change it at any time.
      memory.wakeAt(next);
    }
    if (entry.proven() != null
        && entry.basis() != null
        && entry.isSettled(blueprint)
        && entry.basis().spec().equals(Outputs.of(spec))) {
      return new Progress.Done(entry.proven().outputs());
    }
    var what =
        "Another cluster owns the state, and has not applied this spec. Apply it there, or run chandler takeover here";
    return new Progress.Waiting(Reason.Standby, what, next, null);
  }

  private void publish(Ledger ledger) {
    Optional.ofNullable(ledger.entry().proven())
        .filter(it -> !isOutdated(it))
        .flatMap(this::source)
        .ifPresent(
            source -> {
              source
                  .secretNames()
                  .forEach(name -> reader.subscribe(ObjectKey.secret(key.namespace(), name)));
              if (!source.binding().equals(published)) {
                services.publisher().publish(source);
                published = source.binding();
              }
            });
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
