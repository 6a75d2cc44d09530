package dev.chandler.sandbox.cloud;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sandbox's AWS endpoint, and the proxy for any other host. Whatever host a request names, it
 * goes to moto or is refused; no tunnel is ever opened. So nothing leaves the machine.
 */
public final class Gateway implements AutoCloseable {
  public static final String SECRET_VARIABLE = "CHANDLER_SANDBOX_SECRET";

  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  private final Moto moto;
  private final Keys keys;
  private final InstantSource clock;
  private final Directory directory;
  private final Faults faults = new Faults();
  private final CallLog log;
  private final HttpServer server;

  /** Listens only once moto holds what it held before. */
  public Gateway(Path folder, int port, URI motoAddress, Keys keys, InstantSource clock)
      throws IOException {
    this.keys = keys;
    this.clock = clock;
    moto = new Moto(motoAddress, folder.resolve("cloud.jsonl"));
    directory = new Directory(moto, clock);
    log = new CallLog(folder, clock);
    moto.restore();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::serve);
    server.createContext(Controls.ROOT, new Controls(faults, directory));
    server.start();
  }

  /** The arguments are the sandbox's folder, the port to listen on, and moto's URL. */
  public static void main(String[] args) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    new Gateway(
        Path.of(args[0]),
        Integer.parseInt(args[1]),
        URI.create(args[2]),
        new Keys(requireNonNull(System.getenv(SECRET_VARIABLE))),
        InstantSource.system());
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      var request = Request.read(exchange);
      var signature = Signature.of(request);
      var operation = Operation.of(request, signature.map(Signature::service).orElse("s3"));
      Caller caller = null;
      Reply reply;
      try {
        caller = signature.map(it -> it.verify(keys, clock.instant())).orElse(null);
        reply =
            caller == null
                ? answerAnonymous(request)
                : answerWithFaults(caller, operation, request);
      } catch (Faults.Dropped dropped) {
        log.record(operation, caller, CallLog.NO_REPLY);
        return;
      } catch (Refused refused) {
        reply = refused.reply(request, operation);
      } catch (IOException | RuntimeException e) {
        LOG.error("Could not answer {}", operation, e);
        reply =
            new Refused(500, "InternalFailure", "The sandbox failed: " + e)
                .reply(request, operation);
      }
      log.record(operation, caller, reply.status());
      reply.send(exchange);
    }
  }

  /** A browser's CORS preflight is never signed. Nothing else in the sandbox is public. */
  private Reply answerAnonymous(Request request) throws IOException {
    if (!request.method().equals("OPTIONS")) {
      throw new Refused(403, "AccessDenied", "The request has no Signature Version 4");
    }
    return moto.read(Keys.DEFAULT_ACCOUNT, request);
  }

  private Reply answerWithFaults(Caller caller, Operation operation, Request request)
      throws IOException {
    return faults.around(caller, operation, () -> answer(caller, operation, request));
  }

  private Reply answer(Caller caller, Operation operation, Request request) throws IOException {
    if (operation.service().equals("sts")) {
      return new Sts(directory, keys, clock).answer(caller, operation, request);
    }
    new Authorizer(directory).authorize(caller, operation, request);
    if (!operation.isWrite()) {
      return moto.read(caller.account(), request);
    }
    directory.aboutToChange(caller.account(), operation);
    var reply = moto.write(caller.account(), request);
    if (reply.succeeded()) {
      for (var amendment : Amendments.after(operation, request)) {
        moto.write(caller.account(), amendment);
      }
    }
    directory.changedBy(operation);
    return reply;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
