package dev.chandler.aws.logical;

import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.SqlLogin;
import dev.chandler.aws.sql.SqlServer;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.StepContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Locks a database's logins on the servers that it has left, so that a pod which has not rolled yet
 * gets an error, and does not write where nobody will read. Such a server may be the very one that
 * has failed, so a failure is only a note, and is retried.
 *
 * @param access the server that the database is in now
 */
record FormerServers(ServerAccess access, String database, StepContext context) {
  /** The key that stores the servers on which the logins are still to be locked. */
  private static final String UNLOCKED = "former-servers";

  /** A server that a Secret named may have been deleted, and Chandler cannot tell that it has. */
  private static final Duration LONGEST_TRIED = Duration.ofDays(1);

  /**
   * A server that the database has left.
   *
   * @param administrator the login that a Secret gave; null if another object's Ledger has it
   */
  private record Former(SqlServer server, @Nullable SqlLogin administrator, long leftAt) {}

  /**
   * Records the server that the database is about to leave, while its login is still stored. An
   * interrupted switch may have replaced that login already, and then its record stays.
   */
  void add(SqlServer server) {
    var isOwnLedger = context.ledger().lineage().isOwner(server.ledger());
    var administrator = isOwnLedger ? access.gateway().administratorOf(server).orElse(null) : null;
    var all = stored();
    if (administrator == null && all.stream().anyMatch(it -> it.server().equals(server))) {
      return;
    }
    all.removeIf(it -> it.server().equals(server));
    all.add(new Former(server, administrator, context.backoff().now().getEpochSecond()));
    store(all);
  }

  /** Locks the logins wherever that is still to be done. The outputs say where it has failed. */
  Outputs lockLogins() {
    var left = new ArrayList<Former>();
    var failures = new ArrayList<String>();
    for (var each : stored()) {
      try {
        lockOn(each);
      } catch (Failure failure) {
        failures.add(
            "Its logins on " + each.server().name() + " could not be locked: " + failure.message());
        var giveUp = Instant.ofEpochSecond(each.leftAt()).plus(LONGEST_TRIED);
        if (context.backoff().now().isBefore(giveUp)) {
          left.add(each);
        }
      }
    }
    store(left);
    return failures.isEmpty()
        ? Outputs.NONE
        : Outputs.note("former", String.join(". ", failures))
            .plus(new Outputs(Map.of(Outputs.RETRY, !left.isEmpty())));
  }

  /** The database may have gone back to that server, or its host name may now lead to this one. */
  private void lockOn(Former former) {
    var there = new ServerAccess(access.gateway(), former.server(), former.administrator());
    if (DatabaseStep.isAnother(access, former.server())
        && !there.hasGone()
        && !processOf(there).equals(processOf(access))) {
      var logins = there.read(context, admin -> there.loginsTo(database, admin));
      there.apply(context, there.locking(logins));
    }
  }

  private String processOf(ServerAccess server) {
    return server.read(context, server.dialect()::process);
  }

  private List<Former> stored() {
    return new ArrayList<>(
        context
            .stored(UNLOCKED)
            .map(it -> List.of(Json.read(it, Former[].class)))
            .orElse(List.of()));
  }

  private void store(List<Former> all) {
    context.store(UNLOCKED, all.isEmpty() ? null : Json.write(all));
  }
}
