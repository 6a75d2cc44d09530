package dev.chandler.aws.sql;

import com.fasterxml.jackson.annotation.JsonIgnoreType;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.chandler.aws.LoginStep;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.FairSemaphore;
import dev.chandler.core.Fence;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs work in servers, with a bounded number of connections to each however many objects it holds.
 * Namespaces take turns. Changes to one server run one at a time, since PostgreSQL fails one of two
 * concurrent grants on the same object.
 */
@JsonIgnoreType
public final class SqlServers {
  /** What is read from the cluster at the moment when it is needed. */
  public interface Cluster {
    LedgerEntry ledger(Address object);

    /** The address that the resource which had this one has now. */
    Address follow(Address former);

    /** The address of every object that has a Ledger, including retained ones. */
    List<Address> addresses();

    /** A test of whether the object's {@code sharedWith} now selects the namespace with a name. */
    Predicate<String> sharing(Address object);
  }

  /** For a process that runs no step, such as the CLI. */
  public static final SqlServers NONE =
      new SqlServers(
          new Cluster() {
            @Override
            public LedgerEntry ledger(Address object) {
              throw new IllegalStateException("This process does not run steps in servers");
            }

            @Override
            public Address follow(Address former) {
              throw new IllegalStateException("This process does not run steps in servers");
            }

            @Override
            public List<Address> addresses() {
              throw new IllegalStateException("This process does not run steps in servers");
            }

            @Override
            public Predicate<String> sharing(Address object) {
              throw new IllegalStateException("This process does not run steps in servers");
            }
          },
          Fence.NONE);

  /** The key under which a step stores an administrator's login, for the objects that need it. */
  public static final String ADMINISTRATOR = "administrator";

  private static final Duration LONGEST_COPY = Duration.ofHours(6);

  private record Queues(FairSemaphore reads, FairSemaphore changes, FairSemaphore copies) {}

  private final Cluster cluster;
  private final Fence fence;

  /** The queues of each host that some work is using. */
  private final LoadingCache<String, Queues> queues =
      CacheBuilder.newBuilder()
          .weakValues()
          .build(
              CacheLoader.from(
                  () ->
                      new Queues(
                          new FairSemaphore(2), new FairSemaphore(1), new FairSemaphore(2, 1))));

  public SqlServers(Cluster cluster, Fence fence) {
    this.cluster = cluster;
    this.fence = fence;
  }

  public Predicate<String> sharing(Address object) {
    return cluster.sharing(object);
  }

  public List<Address> addresses() {
    return cluster.addresses();
  }

  public Address follow(Address former) {
    return cluster.follow(former);
  }

  /** The login in an object's Secret. Empty if the object's resource has gone. */
  public Optional<SqlLogin> loginOf(Address object) {
    return published(cluster.ledger(object));
  }

  /**
   * The administrator's present login. It is read for each use, so it stays out of the tenants'
   * Ledgers, and its rotation does not concern them. Empty if the server has gone.
   */
  public Optional<SqlLogin> administratorOf(SqlServer server) {
    var entry = cluster.ledger(Address.parse(server.ledger()));
    return entry.storedAnywhere(ADMINISTRATOR).stream()
        .findFirst()
        .map(it -> Json.read(it, SqlLogin.class))
        .or(() -> published(entry).map(SqlServers::asAdministrator))
        .filter(it -> it.host().equals(server.host()));
  }

  /** A master user's login, in the database that is there whatever the Secret names. */
  public static SqlLogin asAdministrator(SqlLogin master) {
    return master.in(master.isPostgres() ? "postgres" : "");
  }

  private static Optional<SqlLogin> published(LedgerEntry entry) {
    return Optional.ofNullable(entry.proven())
        .map(LedgerEntry.Proven::binding)
        .map(it -> SqlLogin.of(it.files()));
  }

  public <T> T read(SqlServer server, SqlLogin login, String tenant, Function<SqlAdmin, T> work) {
    return run(
        server,
        Queues::reads,
        tenant,
        () -> {
          try (var admin = new SqlAdmin(server, login)) {
            return work.apply(admin);
          }
        });
  }

  public void change(SqlServer server, SqlLogin login, String tenant, List<SqlChange> changes) {
    if (changes.isEmpty()) {
      return;
    }
    run(
        server,
        Queues::changes,
        tenant,
        () -> {
          try (var admin = new SqlAdmin(server, login)) {
            for (var change : changes) {
              fence.check();
              change.apply().accept(admin);
            }
            return changes;
          }
        });
  }

  public LoginStep.Answer attempt(SqlServer server, SqlLogin login, String tenant) {
    return run(server, Queues::reads, tenant, login::attempt);
  }

  /**
   * Copies a database, which may take long. Two copies at a time are written to a server, for two
   * namespaces.
   *
   * @param copy is given the original's session, and then the copy's
   */
  public void copy(
      SqlServer from,
      SqlLogin reader,
      SqlServer to,
      SqlLogin writer,
      String tenant,
      BiConsumer<SqlSession, SqlSession> copy) {
    run(
        to,
        Queues::copies,
        tenant,
        () -> {
          fence.check();
          try (var original = SqlSession.open(from, reader);
              var target = SqlSession.open(to, writer)) {
            var finished =
                new CompletableFuture<Boolean>()
                    .completeOnTimeout(false, LONGEST_COPY.toSeconds(), TimeUnit.SECONDS);
            var _ = finished.thenAccept(inTime -> abortUnless(inTime, original, target));
            try {
              original.onListedObjects(() -> copy.accept(original, target));
              return writer;
            } catch (Failure failure) {
              throw finished.isDone() ? tooLong() : failure;
            } finally {
              finished.complete(true);
            }
          }
        });
  }

  private static void abortUnless(boolean inTime, SqlSession... sessions) {
    if (!inTime) {
      Stream.of(sessions).forEach(SqlSession::abort);
    }
  }

  private static Failure tooLong() {
    return Failure.permanent(
        Reason.CloudRefused,
        "The copy took more than " + LONGEST_COPY.toHours() + " hours, and was ended",
        "Remove spec.cloneOf, and use chandler restore or the engine's own dump.");
  }

  private <T> T run(
      SqlServer server, Function<Queues, FairSemaphore> which, String tenant, Supplier<T> work) {
    var held = queues.getUnchecked(server.host() + ":" + server.port());
    try {
      return which.apply(held).run(tenant, work);
    } finally {
      java.lang.ref.Reference.reachabilityFence(held);
    }
  }
}
