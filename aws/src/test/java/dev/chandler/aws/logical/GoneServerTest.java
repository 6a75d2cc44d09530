package dev.chandler.aws.logical;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.DatabaseSpec.Engine;
import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlLogin;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Address;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Fence;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Outputs;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Removals from a server that a Secret named, once both that Secret and the server have gone. */
class GoneServerTest {
  private static final Address ADDRESS = new Address("test", "1", "pr", "LogicalDatabase", "a");
  private static final Grantee OWNER =
      new Grantee("role", null, "role", "role", Grantee.Rights.OWN, false, 0);

  private final Ledger ledger =
      new Ledger(ADDRESS, null, new LedgerKey(LedgerKey.generate()), Optional.empty()).draft();
  private final StepContext context = new StepContext(DatabaseStep.STAGE, ledger, null, null, null);
  private final SqlServers servers = new SqlServers(new OneLedger(ledger), Fence.NONE);

  @ParameterizedTest
  @EnumSource
  void aDeletionSaysHowToLetItFinishAndAPurgeDoesNot(Engine engine) throws IOException {
    // The socket keeps the port from others, and accepts no connection.
    try (var port = new Socket()) {
      port.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
      var steps =
          stepsFor(new SqlLogin(engine, "127.0.0.1", port.getLocalPort(), "", "a", "b", null));

      for (var step : steps) {
        assertThatThrownBy(() -> step.planRemoval(context))
            .hasMessageContaining("no route to Server 127.0.0.1")
            .hasMessageEndingWith(
                "set spec.deletionPolicy to Retain, so that the deletion can end");
      }
      ledger.record(LedgerFact.RETAINED_AT, "2030-01-01T00:00:00Z");
      for (var step : steps) {
        assertThatThrownBy(() -> step.planRemoval(context))
            .hasMessageContaining("no route")
            .hasMessageNotContaining("deletionPolicy");
      }
    }
  }

  /** The steps that remove a database and a user, with a Ledger as their creation leaves it. */
  private List<Step> stepsFor(SqlLogin administrator) {
    var server = ServerSecret.server(administrator, ADDRESS);
    new StagePipeline(ledger, null, null, null, null)
        .advance(
            new Blueprint(Map.of(), Outputs.NONE, List.of(), _ -> Optional.empty()),
            new LedgerEntry.Basis(Outputs.NONE, Map.of()));
    context.store(SqlServers.ADMINISTRATOR, Json.write(administrator));
    context.store("server", Json.write(server));
    return List.of(
        new DropStep(servers, OWNER, true),
        new PasswordLoginStep(new ServerAccess(servers, server, null), null, OWNER, null, null));
  }

  private record OneLedger(Ledger only) implements SqlServers.Cluster {
    @Override
    public LedgerEntry ledger(Address object) {
      return only.entry();
    }

    @Override
    public Address follow(Address former) {
      return former;
    }

    @Override
    public List<Address> addresses() {
      return List.of(only.address());
    }

    @Override
    public Predicate<String> sharing(Address object) {
      return _ -> false;
    }
  }
}
