package dev.chandler.sandbox.cloud;

import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Request;
import java.util.List;
import java.util.regex.Pattern;

/** Adds the side effects that AWS performs as part of a call, but moto omits. */
final class MotoCorrections {
  private static final Pattern TAGS = Pattern.compile("<Tags>(.+)</Tags>", Pattern.DOTALL);

  private MotoCorrections() {}

  /** Returns the extra writes to send to moto after the given write has succeeded. */
  static List<Request> after(Operation operation, Request request) {
    if (!operation.action().equals("CreateBucket")) {
      return List.of();
    }
    return TAGS.matcher(request.text())
        .results()
        .map(
            tags ->
                Moto.request(
                    "s3",
                    "PUT",
                    request.rawPath() + "?tagging",
                    "<Tagging><TagSet>" + tags.group(1) + "</TagSet></Tagging>"))
        .toList();
  }
}
