package dev.chandler.sandbox.sqs;

import com.google.common.io.ByteSource;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import java.util.List;
import java.util.Map;

/**
 * SQS's errors. The body is JSON, and a header carries the error code of the older query protocol,
 * which SDKs prefer.
 */
final class SqsErrors {
  private static final String OLD = "AWS.SimpleQueueService.";
  private static final Map<String, String> SHAPES =
      Map.of(
          OLD + "NonExistentQueue",
          "QueueDoesNotExist",
          OLD + "QueueDeletedRecently",
          "QueueDeletedRecently",
          "QueueAlreadyExists",
          "QueueNameExists",
          "AccessDenied",
          "AccessDeniedException",
          "KMS.AccessDeniedException",
          "KmsAccessDenied",
          "KMS.NotFoundException",
          "KmsNotFound",
          "KMS.DisabledException",
          "KmsDisabled",
          "KMS.InvalidStateException",
          "KmsInvalidState");

  private SqsErrors() {}

  static Refused noSuchQueue() {
    return new Refused(400, OLD + "NonExistentQueue", "The specified queue does not exist.");
  }

  static Refused deletedRecently() {
    return new Refused(
        400,
        OLD + "QueueDeletedRecently",
        "You must wait 60 seconds after deleting a queue before you can create another with the same name.");
  }

  static Refused invalid(String parameter, String value, String reason) {
    return new Refused(
        400,
        "InvalidParameterValue",
        "Value %s for parameter %s is invalid. Reason: %s".formatted(value, parameter, reason));
  }

  static Reply reply(Refused refused) {
    var error = refused.code().equals("Throttling") ? refused.as(400, "RequestThrottled") : refused;
    var body =
        Trees.object()
            .put("__type", "com.amazonaws.sqs#" + SHAPES.getOrDefault(error.code(), error.code()))
            .put("message", error.words());
    var headers =
        Map.of(
            "content-type", List.of("application/x-amz-json-1.0"),
            "x-amzn-query-error",
                List.of(error.code() + (error.status() < 500 ? ";Sender" : ";Receiver")));
    return new Reply(error.status(), headers, ByteSource.empty()).saying(body.toString());
  }
}
