package dev.chandler.sandbox.cloud;

import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Request;
import java.util.List;
import java.util.regex.Pattern;

/** What AWS does as part of a call, and moto leaves out. */
final class MotoCorrections {
  private static final Pattern TAGS = Pattern.compile("<Tags>(.+)</Tags>", Pattern.DOTALL);

  private MotoCorrections() {}

  /** The further writes that complete one that has succeeded. */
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
