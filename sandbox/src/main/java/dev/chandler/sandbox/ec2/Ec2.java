package dev.chandler.sandbox.ec2;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.xml.XmlEscapers;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Service;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Emulates EC2's networks and security groups. */
public final class Ec2 implements Service {
  private static final Pattern NAMING =
      Pattern.compile("(GroupName|GroupId|ResourceId)(\\.\\d+)?|Filter\\.\\d+\\.Value\\.\\d+");

  private final Moto moto;
  private final GroupUsers users;

  /**
   * Caches security group names by id. A group is never renamed, and clients still ask about a
   * group after it is deleted.
   */
  private final Map<String, String> groupNames = new ConcurrentHashMap<>();

  public Ec2(ServiceContext surroundings) {
    moto = surroundings.moto();
    users = new GroupUsers(surroundings.folder());
  }

  @Override
  public Operation operation(Request request, String account, String region) {
    return Operation.of(request, "ec2")
        .on(
            () ->
                request.parameters().entrySet().stream()
                    .filter(parameter -> NAMING.matcher(parameter.getKey()).matches())
                    .map(parameter -> name(account, region, parameter.getValue()))
                    .collect(joining(" ")));
  }

  private String name(String account, String region, String value) {
    if (value.startsWith("sg-") && !groupNames.containsKey(value)) {
      try {
        new Networks(moto)
            .securityGroup(account, region, value)
            .ifPresent(group -> groupNames.put(value, group.name()));
      } catch (IOException e) {
        return value;
      }
    }
    return groupNames.getOrDefault(value, value);
  }

  @Override
  public Reply answer(Call call) throws IOException {
    var ec2 = new MotoEc2(moto, call.account(), call.region());
    if (!call.operation().isWrite()) {
      return ec2.read(call.request());
    }
    synchronized (this) {
      new GroupRules(ec2, users).check(call.operation().action(), call.request().parameters());
      return ec2.write(call.request());
    }
  }

  /** Builds an error reply. EC2 has its own XML envelope, and its own codes for common errors. */
  @Override
  public Reply refusal(Refused refused, Request request, Operation operation) {
    var error =
        switch (refused.code()) {
          case "Throttling" -> refused.as(503, "RequestLimitExceeded");
          case "AccessDenied" -> refused.as(403, "UnauthorizedOperation");
          case "InvalidClientTokenId", "SignatureDoesNotMatch" -> refused.as(401, "AuthFailure");
          case "ExpiredToken" -> refused.as(400, "RequestExpired");
          default -> refused;
        };
    return Reply.of(
        error.status(),
        "text/xml",
        "<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors></Response>"
            .formatted(error.code(), XmlEscapers.xmlContentEscaper().escape(error.words())));
  }

  /**
   * Handles the control {@code network ACCOUNT REGION}, which returns the sandbox's network as JSON
   * and creates the network on first use.
   */
  @Override
  public synchronized String control(String command, List<String> arguments) throws IOException {
    if (!command.equals("network")) {
      return Service.super.control(command, arguments);
    }
    if (arguments.size() != 2) {
      throw new Refused(400, "MissingParameter", "network takes an account and a region");
    }
    var ec2 = new MotoEc2(moto, arguments.getFirst(), arguments.getLast());
    return new ObjectMapper().writeValueAsString(SandboxNetwork.in(ec2));
  }
}
