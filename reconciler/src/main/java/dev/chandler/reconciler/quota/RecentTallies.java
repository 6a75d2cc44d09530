package dev.chandler.reconciler.quota;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.chandler.core.Json;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * What this process has learnt of each tally in the last minute. A tally grows with its objects,
 * and each of those needs it, so to fetch and decode it for each would cost the square of their
 * number.
 */
final class RecentTallies {
  private static final Duration LIFETIME = Duration.ofMinutes(1);
  private static final int MOST_SHARES = 100_000;

  /** The text is empty for a tally with no shares, which is not stored. */
  private record Known(String text, Tally tally) {}

  private final Cache<Tally.Id, Known> known;
  private final Cache<Tally.Id, String> unreadable;

  RecentTallies(InstantSource clock) {
    var ticker =
        new Ticker() {
          @Override
          public long read() {
            return TimeUnit.MILLISECONDS.toNanos(clock.millis());
          }
        };
    known =
        CacheBuilder.newBuilder()
            .ticker(ticker)
            .expireAfterWrite(LIFETIME)
            .maximumWeight(MOST_SHARES)
            .weigher((Tally.Id _, Known it) -> 1 + it.tally().shares().size())
            .build();
    unreadable = CacheBuilder.newBuilder().ticker(ticker).expireAfterWrite(LIFETIME).build();
  }

  Optional<Tally> find(Tally.Id id) {
    return Optional.ofNullable(known.getIfPresent(id)).map(Known::tally);
  }

  /** The tally that a text stands for. For no text, that may be a recount which found nothing. */
  Tally decoded(Tally.Id id, String text) {
    var last = known.getIfPresent(id);
    var tally = last != null && last.text().equals(text) ? last.tally() : parsed(text);
    remember(id, text, tally);
    return tally;
  }

  private static Tally parsed(String text) {
    try {
      return text.isEmpty() ? Tally.NONE : Json.read(text, Tally.class);
    } catch (IllegalArgumentException countedAgain) {
      return Tally.NONE;
    }
  }

  void remember(Tally.Id id, String text, Tally tally) {
    known.put(id, new Known(text, tally));
  }

  void forget(Tally.Id id) {
    known.invalidate(id);
  }

  Optional<String> unreadable(Tally.Id id) {
    return Optional.ofNullable(unreadable.getIfPresent(id));
  }

  void noteUnreadable(Tally.Id id, String name) {
    unreadable.put(id, name);
  }
}
