package dev.chandler.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private static final Address UPLOADS =
      new Address("prod", "111122223333", "shop", "Bucket", "uploads");

  private final InMemoryLedgerStore store = new InMemoryLedgerStore();
  private final LedgerKey key = new LedgerKey(LedgerKey.generate());

  @Test
  void opensWhatWasStored() {
    new Ledger(UPLOADS, store, key).update(entry -> entry.withStored("a", "state", "hunter2 é"));

    assertThat(new Ledger(UPLOADS, store, key).entry().stored("a", "state")).contains("hunter2 é");
  }

  /** These bytes are what released versions have stored. They must open for ever. */
  @Test
  void opensFormatOne() {
    store.write(
        UPLOADS,
        """
        AQBbrNeRLvn34NcFtQLI/fQHJ/4BmGZqhrYbhiSSLB2baKAVsKI5zgyRE6MyjvFlyOIWB+qbtsjvy2JoJR1k1zqQ\
        ghifmapX2K5dcp7V6EfNfGl3RA/A8An+VlZNmPXYbvrPMP+6nWIMvcnFk15AJNjHWV4+rDTem5BWwADNosWCgPjV\
        pgttTh/ILT0JedYKv5T+BAO1hZKccmmksV9JOP7H8RT+nuo6hUmP+u0hmr0FJv6voc41ZekRqOYD8kSB8X2WGAkY\
        /da8Iuudbiz7ONc9XqB/YE8ve44FzSPMbPA=\
        """,
        null);
    var named = new Outputs(Map.of("name", "n"));

    var entry =
        new Ledger(UPLOADS, store, new LedgerKey("AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="))
            .entry();

    assertThat(entry.saved()).isEqualTo(Map.of("name", "n"));
    assertThat(entry.stored("bucket", "state")).contains("{}");
    assertThat(entry.stages())
        .isEqualTo(Map.of("bucket", new LedgerEntry.StageRecord("f", named, true)));
    assertThat(entry.basis())
        .isEqualTo(new LedgerEntry.Basis(named, Map.of("Account default", named)));
    assertThat(entry.proven())
        .isEqualTo(
            new LedgerEntry.Proven(
                named, new Binding("Opaque", Map.of("k", "v"), Map.of("K", "v"), named)));
    assertThat(entry.served()).isTrue();
  }

  @Test
  void refusesAnotherKey() {
    new Ledger(UPLOADS, store, key).update(entry -> entry.withStored("a", "state", "x"));

    assertThatThrownBy(() -> new Ledger(UPLOADS, store, new LedgerKey(LedgerKey.generate())))
        .hasMessageContaining("another key");
  }

  @Test
  void refusesAnotherObjectsLedger() {
    new Ledger(UPLOADS, store, key).update(entry -> entry.withStored("a", "state", "x"));
    var other = new Address("prod", "111122223333", "intruder", "Bucket", "uploads");
    store.stored.put(other, store.stored.get(UPLOADS));

    assertThatThrownBy(() -> new Ledger(other, store, key)).hasMessageContaining("damaged");
  }

  @Test
  void refusesALaterFormat() {
    var later = new byte[40];
    later[0] = 2;
    store.write(UPLOADS, Base64.getEncoder().encodeToString(later), null);

    assertThatThrownBy(() -> new Ledger(UPLOADS, store, key)).hasMessageContaining("format 2");
  }

  @Test
  void keepsTheFirstValueThatWasSaved() {
    var ledger = new Ledger(UPLOADS, store, key);
    ledger.update(entry -> entry.withSaved(Map.of("name", "first")));
    ledger.update(entry -> entry.withSaved(Map.of("name", "second")));

    assertThat(ledger.entry().saved()).containsEntry("name", "first");
    assertThat(store.writes).isOne();
  }

  @Test
  void anAddressHashesAsItAlwaysHas() {
    assertThat(UPLOADS.mark()).isEqualTo("prod/111122223333/shop/Bucket/uploads");
    assertThat(UPLOADS.digest())
        .isEqualTo("b9f95da9b97b5e1e9d465cdc6588b197e80649fabbb8c019340d1f77c00f0148");
  }

  @Test
  void longAddressesFitATagAndStayDistinct() {
    var one = new Address("prod", "111122223333", "n".repeat(63), "Bucket", "a".repeat(199) + "1");
    var two = new Address("prod", "111122223333", "n".repeat(63), "Bucket", "a".repeat(199) + "2");

    assertThat(one.mark()).hasSize(256).isNotEqualTo(two.mark());
  }

  @Test
  void aChangeOfKeyLosesNothingAndCutsNoWriterShort() {
    var old = LedgerKey.generate();
    var ring = new AtomicReference<>(new LedgerKey.Ring(old, List.of()));
    var place = new Address("test", "1", "ns", "Thing", "rekeyed");
    var shared = new InMemoryLedgerStore();
    var operators = new LedgerKey(ring::get);
    var running = new Ledger(place, shared, operators);
    running.save(Map.of("name", "kept"));
    var signed = operators.sign("text");

    ring.set(new LedgerKey.Ring(LedgerKey.generate(), List.of(old)));
    assertThat(new Ledger(place, shared, new LedgerKey(ring::get)).reseal()).isTrue();
    running.save(Map.of("region", "later"));

    assertThat(new Ledger(place, shared, new LedgerKey(ring.get().current())).entry().saved())
        .containsOnlyKeys("name", "region");
    assertThatThrownBy(() -> new Ledger(place, shared, new LedgerKey(old)))
        .isInstanceOf(Failure.class);
    assertThat(operators.sign("text")).isEqualTo(signed);
  }
}
