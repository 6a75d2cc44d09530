package dev.chandler.aws.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Mark;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Address;
import dev.chandler.core.Fence;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.LedgerStore;
import dev.chandler.core.Lineage;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class ServerAccessTest {
  private static final Address OLD = Address.parse("main/1/shop/LogicalDatabase/orders");
  private static final Address NEW = Address.parse("main/1/billing/LogicalDatabase/orders");

  @Test
  void aRestoredMarkIsOwnOnlyWhileItsAddressLeadsHere() {
    assertThat(isAnothers(List.of(OLD), NEW)).isFalse();
    assertThat(isAnothers(List.of(OLD), OLD)).as("once the name has been freed").isTrue();
    assertThat(isAnothers(List.of(), NEW)).as("for an object that never had it").isTrue();
  }

  private static boolean isAnothers(List<Address> former, Address oldLeadsTo) {
    var ledger = new Ledger(NEW, new NoStore(), new LedgerKey(LedgerKey.generate()));
    ledger.save(Lineage.recalled(former));
    var mark = new Mark(OLD.path(), "role", "orders", "shop", null, 1, 1, 0);
    return new ServerAccess(new SqlServers(new Leading(oldLeadsTo), Fence.NONE), null, null)
        .isAnothers(
            new FoundLogin("role_a", mark.text(), true, false, false, false, 1),
            new StepContext("login", ledger, null, null, null));
  }

  private record Leading(Address now) implements SqlServers.Cluster {
    @Override
    public Address follow(Address former) {
      return now;
    }

    @Override
    public LedgerEntry ledger(Address object) {
      throw new UnsupportedOperationException();
    }

    @Override
    public List<Address> addresses() {
      return List.of(now);
    }

    @Override
    public Predicate<String> sharing(Address object) {
      return _ -> false;
    }
  }

  private record NoStore() implements LedgerStore {
    @Override
    public Optional<Stored> read(Address address) {
      return Optional.empty();
    }

    @Override
    public String write(Address address, String sealed, String expected) {
      return "";
    }

    @Override
    public void delete(Address address, String expected) {}
  }
}
