package dev.chandler.sandbox.wire;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** An emulated AWS service. It answers calls itself, or adjusts them on their way to moto. */
public interface Service extends AutoCloseable {
  /** Describes a call, for the call log, faults and policies. The caller is not verified yet. */
  Operation operation(Request request, String account, String region);

  /** Returns the permissions that a call needs. The caller must have all of them. */
  default List<Requirement> requirements(Call call) throws IOException {
    return List.of(Requirement.of(call, call.operation().resource()));
  }

  /**
   * Answers a call that has been authorized.
   *
   * @throws Refused where AWS would refuse
   */
  Reply answer(Call call) throws IOException;

  /** Encodes an error as a reply in the service's protocol. */
  default Reply refusal(Refused refused, Request request, Operation operation) {
    return refused.reply(request, operation);
  }

  /** Returns the tags that this service stores outside moto, keyed by resource ARN. */
  default Map<String, Map<String, String>> tagged(String account, String region) {
    return Map.of();
  }

  /** Runs a test control: something AWS would do on its own schedule, such as maintenance. */
  default String control(String command, List<String> arguments) throws IOException {
    throw new Refused(404, "NotFound", "There is no control named " + command);
  }

  @Override
  default void close() {}
}
