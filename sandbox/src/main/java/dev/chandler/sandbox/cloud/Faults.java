package dev.chandler.sandbox.cloud;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The injected faults that are currently active. */
final class Faults {
  /** Carries out a call. */
  interface Forward {
    Reply make() throws IOException;
  }

  /** Thrown to make the gateway close the connection without a reply. */
  static final class Dropped extends RuntimeException {}

  private record Active(
      Fault fault, AtomicInteger matched, AtomicInteger hits, CountDownLatch lifted) {
    boolean strikes(Operation operation) {
      if (!fault.matches(operation)) {
        return false;
      }
      int index = matched.getAndIncrement() - fault.skip();
      return index >= 0 && index < fault.times();
    }

    void hold() {
      hits.incrementAndGet();
      Uninterruptibles.awaitUninterruptibly(lifted);
    }

    RuntimeException fail(RuntimeException how) {
      hits.incrementAndGet();
      return how;
    }
  }

  private final Map<String, Active> active = new ConcurrentHashMap<>();

  void add(String id, Fault fault) {
    active.put(
        id, new Active(fault, new AtomicInteger(), new AtomicInteger(), new CountDownLatch(1)));
  }

  int hits(String id) {
    return Optional.ofNullable(active.get(id)).map(it -> it.hits().get()).orElse(0);
  }

  void lift(String id) {
    Optional.ofNullable(active.remove(id)).ifPresent(it -> it.lifted().countDown());
  }

  Reply around(@Nullable Caller caller, Operation operation, Forward call) throws IOException {
    var hit =
        Iterables.getFirst(
            active.values().stream().filter(each -> each.strikes(operation)).toList(), null);
    if (hit == null) {
      return call.make();
    }
    return switch (hit.fault().effect()) {
      case THROTTLE ->
          throw hit.fail(
              operation.service().equals("s3")
                  ? new Refused(503, "SlowDown", "Please reduce your request rate.")
                  : new Refused(400, "Throttling", "Rate exceeded"));
      case SERVER_ERROR ->
          throw hit.fail(
              new Refused(
                  500, "InternalError", "We encountered an internal error. Please try again."));
      case DENY ->
          throw hit.fail(
              caller == null
                  ? Refused.denied(operation.permission())
                  : Refused.denied(caller, operation.permission(), operation.resource()));
      case INVALID_PRINCIPAL ->
          throw hit.fail(
              new Refused(400, "MalformedPolicyDocument", "Invalid principal in policy"));
      case IN_USE ->
          throw hit.fail(
              new Refused(
                  400,
                  "InvalidCacheParameterGroupState",
                  "One or more cache clusters are still members of this parameter group"));
      case STALL -> {
        hit.hold();
        yield call.make();
      }
      case STALL_AND_DROP -> {
        hit.hold();
        throw new Dropped();
      }
      case STALL_REPLY -> {
        var reply = call.make();
        hit.hold();
        yield reply;
      }
      case LOSE_REPLY -> {
        call.make();
        throw hit.fail(new Dropped());
      }
    };
  }
}
