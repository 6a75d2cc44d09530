package dev.chandler.sandbox.wire;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** An AWS service that the gateway answers itself, or amends on its way to moto. */
public interface Service extends AutoCloseable {
  /** Names a call, for the log, faults and policies. Its caller has not been verified yet. */
  Operation operation(Request request, String account, String region);

  /** The permissions that a call needs, all of them. */
  default List<Requirement> requirements(Call call) throws IOException {
    return List.of(Requirement.of(call, call.operation().resource()));
  }

  /**
   * Answers a call that has been authorized.
   *
   * @throws Refused where AWS would refuse
   */
  Reply answer(Call call) throws IOException;

  /** An error, in the service's protocol. */
  default Reply refusal(Refused refused, Request request, Operation operation) {
    return refused.reply(request, operation);
  }

  /** The tags that it keeps itself, and moto does not, by ARN. */
  default Map<String, Map<String, String>> tagged(String account, String region) {
    return Map.of();
  }

  /** Does what AWS would do in its own time, such as passing a maintenance window. */
  default String control(String command, List<String> arguments) throws IOException {
    throw new Refused(404, "NotFound", "There is no control named " + command);
  }

  @Override
  default void close() {}
}
