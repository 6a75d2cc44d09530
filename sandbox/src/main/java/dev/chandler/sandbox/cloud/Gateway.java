package dev.chandler.sandbox.cloud;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.eks.Eks;
import dev.chandler.sandbox.iam.Roles;
import dev.chandler.sandbox.s3.S3;
import dev.chandler.sandbox.sqs.Sqs;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.Service;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sandbox's AWS endpoint, which also acts as the HTTP proxy for every other host. Whatever host
 * a request names, the gateway answers it, passes it to moto or to another sandbox, or refuses it.
 * The gateway never opens a tunnel, so nothing leaves the machine.
 */
public final class Gateway implements AutoCloseable {
  public static final String SECRET_VARIABLE = "CHANDLER_SANDBOX_SECRET";

  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  private final Moto moto;
  private final Sessions sessions;
  private final Directory directory;
  private final Faults faults = new Faults();
  private final Simulation simulation;
  private final CallLog log;
  private final S3 s3;
  private final Map<String, Service> services;
  private final List<TokenExchange> exchanges;
  private final GatewayDatabricks databricks;
  private final HttpServer server;

  /** Restores moto's state from the journal, and only then starts to listen. */
  public Gateway(Path folder, Path tools, int port, URI motoAddress, Keys keys, InstantSource clock)
      throws IOException {
    sessions = new Sessions(keys, clock);
    moto = new Moto(motoAddress, folder.resolve("cloud.jsonl"));
    directory = new Directory(moto, clock);
    simulation = new Simulation(new Api(tools, "iam"), directory);
    log = new CallLog(folder, clock);
    moto.restore();
    WebIdentity.register(moto);
    var surroundings =
        new ServiceContext(folder, tools, moto, new GatewayIam(sessions, directory), clock);
    var sqs = new Sqs(surroundings);
    s3 = new S3(surroundings, sqs.deliveries());
    var eks = new Eks(surroundings);
    services = Services.start(surroundings, eks, sqs);
    var tokens = new ClusterTokens(folder, clock);
    exchanges =
        List.of(
            new WebIdentity(directory, tokens, sessions),
            new PodIdentityAgent(eks, directory, tokens, sessions));
    databricks = new GatewayDatabricks(folder, keys, new GatewayAws(moto, directory), clock);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::serve);
    server.createContext(
        Controls.ROOT, new Controls(faults, directory, sessions, services, databricks));
    server.start();
  }

  /**
   * The arguments are the sandbox's folder, the tools' folder, the port to listen on, and moto's
   * URL.
   */
  public static void main(String[] args) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    new Gateway(
        Path.of(args[0]),
        Path.of(args[1]),
        Integer.parseInt(args[2]),
        URI.create(args[3]),
        new Keys(requireNonNull(System.getenv(SECRET_VARIABLE))),
        InstantSource.system());
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  private void serve(HttpExchange http) throws IOException {
    try (http) {
      var request = Request.read(http);
      var elsewhere = OtherSandbox.forward(request, server.getAddress().getPort());
      if (elsewhere.isPresent()) {
        elsewhere.get().send(http);
        return;
      }
      var exchange = exchanges.stream().filter(it -> it.serves(request)).findFirst();
      var reply =
          GatewayDatabricks.serves(request)
              ? serveDatabricks(request)
              : exchange.isPresent() ? serveToken(exchange.get(), request) : serveSigned(request);
      if (reply.isPresent()) {
        reply.get().send(http);
      }
    }
  }

  private Optional<Reply> serveDatabricks(Request request) throws IOException {
    var operation = databricks.operation(request);
    var reply =
        attempt(
            operation,
            () -> faults.around(null, operation, () -> databricks.answer(operation, request)),
            GatewayDatabricks::refusal);
    log.record(operation, null, "", "", statusOf(reply));
    return reply;
  }

  private Optional<Reply> serveToken(TokenExchange exchange, Request request) throws IOException {
    var operation = exchange.operation(request);
    var reply =
        attempt(
            operation,
            () -> faults.around(null, operation, () -> exchange.answer(operation, request)),
            refused -> exchange.refusal(refused, request, operation));
    log.record(operation, null, "", exchange.sessionName(request), statusOf(reply));
    return reply;
  }

  private Optional<Reply> serveSigned(Request request) throws IOException {
    var signature = Signature.of(request);
    var name = signature.map(Signature::service).orElse("s3");
    var region = signature.map(Signature::region).orElse("");
    var service = services.get(name);
    var operation =
        service == null
            ? Operation.of(request, name)
            : service.operation(request, signature.orElseThrow().claimedAccount(), region);
    var verified = new AtomicReference<Caller>();
    var reply =
        attempt(
            operation,
            () -> {
              if (signature.isEmpty()) {
                return answerAnonymous(request);
              }
              var caller = sessions.identify(signature.get());
              verified.set(caller);
              return answerWithFaults(new Call(caller, region, operation, request), service);
            },
            refused -> refusal(refused, service, request, operation));
    var key = signature.map(Signature::keyId).orElse("");
    var session =
        name.equals("sts") ? request.parameters().getOrDefault("RoleSessionName", "") : "";
    log.record(operation, verified.get(), key, session, statusOf(reply));
    return reply;
  }

  /**
   * Runs a call, and turns any failure into an error reply. Returns empty if the connection should
   * be closed without a reply.
   */
  private static Optional<Reply> attempt(
      Operation operation, Faults.Forward call, Function<Refused, Reply> refusal) {
    try {
      return Optional.of(call.make());
    } catch (Faults.Dropped dropped) {
      return Optional.empty();
    } catch (Refused refused) {
      return Optional.of(refusal.apply(refused));
    } catch (IOException | RuntimeException e) {
      LOG.error("Could not answer {}", operation, e);
      return Optional.of(
          refusal.apply(new Refused(500, "InternalFailure", "The sandbox failed: " + e)));
    }
  }

  private static int statusOf(Optional<Reply> reply) {
    return reply.map(Reply::status).orElse(CallLog.NO_REPLY);
  }

  /**
   * Answers an unsigned request. Only a CORS preflight is allowed, since browsers never sign one.
   */
  private Reply answerAnonymous(Request request) throws IOException {
    if (!request.method().equals("OPTIONS")) {
      throw new Refused(403, "AccessDenied", "The request has no Signature Version 4");
    }
    return moto.read(Keys.DEFAULT_ACCOUNT, request);
  }

  private static Reply refusal(
      Refused refused, @Nullable Service service, Request request, Operation operation) {
    return service == null
        ? refused.reply(request, operation)
        : service.refusal(refused, request, operation);
  }

  private Reply answerWithFaults(Call call, @Nullable Service service) throws IOException {
    return faults.around(call.caller(), call.operation(), () -> answer(call, service));
  }

  private Reply answer(Call call, @Nullable Service service) throws IOException {
    var caller = call.caller();
    var operation = call.operation();
    var request = call.request();
    if (operation.service().equals("sts")) {
      return new Sts(directory, sessions).answer(caller, operation, request);
    }
    if (service != null) {
      authorize(call, service.requirements(call));
      return service.answer(call);
    }
    if (operation.service().equals("iam")) {
      return answerIam(call);
    }
    if (operation.service().startsWith("s3") && operation.bucket().isPresent()) {
      return answerS3(call);
    }
    new Authorizer(directory).authorize(call);
    return moto.forward(call);
  }

  private Reply answerIam(Call call) throws IOException {
    var operation = call.operation();
    authorize(call, List.of(Requirement.of(call, operation.resource())));
    if (operation.action().equals(Simulation.ACTION)) {
      return simulation.answer(call);
    }
    var roles = new Roles(moto, call);
    roles.check();
    var managed = new AwsManagedPolicies(moto, call.account());
    var reply = forward(call.account(), operation, managed.toMoto(operation, call.request()));
    return roles.corrected(managed.fromMoto(operation, reply));
  }

  private Reply answerS3(Call call) throws IOException {
    authorize(call, s3.requirements(call));
    var reply = s3.answer(call);
    if (call.operation().isWrite()) {
      directory.changedBy(call.operation());
    }
    return reply;
  }

  private void authorize(Call call, List<Requirement> requirements) throws IOException {
    for (var plain : requirements) {
      for (var exact : new Targets(moto, call).of(plain)) {
        new Authorizer(directory).authorize(call, exact);
      }
    }
  }

  private Reply forward(String account, Operation operation, Request request) throws IOException {
    if (!operation.isWrite()) {
      return moto.read(account, request);
    }
    directory.aboutToChange(account, operation);
    var reply = moto.write(account, request);

    directory.changedBy(operation);
    return reply;
  }

  @Override
  public void close() {
    server.stop(0);
    services.values().forEach(Service::close);
  }
}
