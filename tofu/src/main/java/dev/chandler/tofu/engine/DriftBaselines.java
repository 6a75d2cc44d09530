package dev.chandler.tofu.engine;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.chandler.core.Address;
import dev.chandler.core.Json;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Rendering;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.relay.ProviderReads;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What each stage's last plan read from the cloud, if it found no change.
 *
 * <p>A plan follows from the configuration, the state and what the provider reads. While all three
 * stay the same, another would find no change either, so a check for drift need only repeat the
 * reads. A module may also use data sources, files and the time, and so has no baseline.
 */
final class DriftBaselines {
  /** So that OpenTofu still has the last word, and deleted objects are forgotten. */
  private static final Duration LIFE = Duration.ofDays(1);

  private record Key(Address address, String stage) {}

  private record Baseline(String inputs, ProviderReads readings) {}

  private final Cache<Key, Baseline> known =
      CacheBuilder.newBuilder().expireAfterWrite(LIFE).build();

  /** A plan of this stack from this state has found no change. */
  void record(Stack stack, StepContext context, TofuState state, ProviderReads readings) {
    if (stack.module() == null) {
      known.put(key(context), new Baseline(inputs(stack, state.json()), readings));
    }
  }

  /** Its requests hold the old state, and any password in that. */
  void forget(StepContext context) {
    known.invalidate(key(context));
  }

  /** Empty unless the stack and the stored state are those that were planned. */
  Optional<ProviderReads> of(Stack stack, StepContext context) {
    return Optional.ofNullable(known.getIfPresent(key(context)))
        .filter(it -> it.inputs().equals(inputs(stack, context.stored(StackStep.STATE).orElse(""))))
        .map(Baseline::readings);
  }

  private static Key key(StepContext context) {
    return new Key(context.ledger().address(), context.stage());
  }

  private static String inputs(Stack stack, String state) {
    var onRemoval = stack.resources().stream().map(it -> it.lifecycle().onRemoval().values());
    return Json.digest(
        List.of(Rendering.of(stack), Rendering.secrets(stack), onRemoval.toList(), state));
  }
}
