package dev.chandler.tofu.relay;

import com.google.protobuf.ByteString;
import io.grpc.Deadline;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A provider that many runs share. It answers the slow calls from memory, and restarts its process
 * if that dies.
 *
 * <p>A process has one configuration, and the last Configure call wins for every run that uses the
 * process. So only the first successful configuration is accepted: a different one would put
 * resources in the wrong account.
 */
final class WarmProvider implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WarmProvider.class);

  /** Starts the provider's program. */
  interface Launcher {
    ProviderProcess launch() throws IOException;
  }

  private record Exchange(ByteString request, ByteString reply) {}

  private final Launcher launcher;
  private final Map<ByteString, ByteString> prepared = new HashMap<>();
  private final Map<Set<String>, ByteString> trimmed = new ConcurrentHashMap<>();
  private @Nullable ProviderProcess process;
  private @Nullable ProviderProcess draining;
  private @Nullable ByteString schema;
  private @Nullable Exchange configured;
  private boolean closed;

  WarmProvider(Launcher launcher) {
    this.launcher = launcher;
  }

  ByteString call(String method, ByteString request, Deadline deadline) {
    return switch (method) {
      case Rpc.PREPARE_CONFIG -> prepare(request, deadline);
      case Rpc.CONFIGURE -> configure(request, deadline);
      // One run's Stop would cancel the calls of all the others.
      case Rpc.STOP -> ByteString.EMPTY;
      default -> passOn(method, request, deadline);
    };
  }

  private ByteString passOn(String method, ByteString request, Deadline deadline) {
    return running(deadline).call(method, request, deadline);
  }

  /**
   * The schema with only these types. A cached schema is returned without the lock, so that the
   * caller need not wait for a process that is starting.
   */
  ByteString schema(Set<String> types, Deadline deadline) {
    var known = trimmed.get(types);
    if (known == null) {
      known = Replies.trimSchema(schema(deadline), types);
      trimmed.put(types, known);
    }
    return known;
  }

  private synchronized ByteString schema(Deadline deadline) {
    if (schema == null) {
      var reply = passOn(Rpc.GET_SCHEMA, ByteString.EMPTY, deadline);
      if (Replies.hasError(reply, Replies.SCHEMA_DIAGNOSTICS)) {
        throw unavailable("the provider could not give its schema");
      }
      schema = reply;
    }
    return schema;
  }

  private synchronized ByteString prepare(ByteString request, Deadline deadline) {
    var reply = prepared.get(request);
    if (reply == null) {
      reply = passOn(Rpc.PREPARE_CONFIG, request, deadline);
      if (!Replies.hasError(reply, Replies.PREPARE_DIAGNOSTICS)) {
        prepared.put(request, reply);
      }
    }
    return reply;
  }

  private synchronized ByteString configure(ByteString request, Deadline deadline) {
    if (configured == null) {
      var reply = passOn(Rpc.CONFIGURE, request, deadline);
      if (!Replies.hasError(reply, Replies.CONFIGURE_DIAGNOSTICS)) {
        configured = new Exchange(request, reply);
      }
      return reply;
    }
    if (!configured.request().equals(request)) {
      throw io.grpc.Status.FAILED_PRECONDITION
          .withDescription("this provider already has another configuration")
          .asRuntimeException();
    }
    return configured.reply();
  }

  /** Returns the process, reserved for one call. Starts it if it is not running. */
  private synchronized ProviderProcess running(Deadline deadline) {
    if (closed) {
      throw unavailable("the provider has been stopped");
    }
    if (process != null && process.isAlive()) {
      return process.reserved();
    }
    if (process != null) {
      LOG.warn("A provider has died; starting another");
      process.close();
      process = null;
    }
    process = launch(deadline);
    return process.reserved();
  }

  /**
   * Starts a process, and repeats the accepted Configure call. Runs that got Configure's reply from
   * memory would make an unconfigured process panic.
   */
  private ProviderProcess launch(Deadline deadline) {
    ProviderProcess fresh;
    try {
      fresh = launcher.launch();
    } catch (IOException e) {
      throw unavailable("the provider did not start: " + e.getMessage());
    }
    try {
      if (configured != null
          && Replies.hasError(
              fresh.reserved().call(Rpc.CONFIGURE, configured.request(), deadline),
              Replies.CONFIGURE_DIAGNOSTICS)) {
        throw unavailable("the restarted provider could not be configured");
      }
      return fresh;
    } catch (RuntimeException e) {
      fresh.close();
      throw e;
    }
  }

  private static StatusRuntimeException unavailable(String why) {
    return io.grpc.Status.UNAVAILABLE.withDescription(why).asRuntimeException();
  }

  @Override
  public synchronized void close() {
    closed = true;
    endProcess();
    if (draining != null) {
      draining.close();
    }
  }

  /**
   * Sends new calls to a new process, while the old one finishes its calls. Does nothing if an
   * earlier process is still finishing.
   */
  synchronized void replaceProcess() {
    if (process != null && (draining == null || !draining.isAlive())) {
      draining = process;
      process = null;
      draining.retire();
    }
  }

  /**
   * Stops the process if it has no call in flight. No run is affected, since a process keeps only
   * its configuration between calls.
   */
  synchronized void endProcessIfIdle() {
    if (process == null || process.isIdle()) {
      endProcess();
      schema = null;
    }
  }

  private void endProcess() {
    if (process != null) {
      process.close();
      process = null;
    }
  }
}
