package dev.chandler.sandbox.wire;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a request does.
 *
 * @param action the action's name in the service's API
 * @param permission the IAM action that the request needs
 * @param resource an ARN, or a name if the request gives only that; {@code *} if it gives neither
 */
public record Operation(String service, String action, String permission, String resource) {
  private static final Pattern READ =
      Pattern.compile(
          "(Get|List|Describe|Head|Assume|Options|Simulate|BatchGet|TransactGet).*|Query|Scan|POST (token|validate-storage-credentials)");
  private static final String S3_CONTROL = "/v20180820/";

  public static Operation of(Request request, String service) {
    if (service.equals("s3")) {
      return request.path().startsWith(S3_CONTROL) ? s3Control(request) : S3Operations.of(request);
    }
    var target = request.header("x-amz-target");
    var parameters = request.parameters();
    var action =
        target.isEmpty()
            ? parameters.getOrDefault("Action", request.method() + " " + request.path())
            : target.substring(target.lastIndexOf('.') + 1);
    var resource =
        Stream.of("RoleArn", "RoleName", "PolicyArn")
            .map(parameters::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("*");
    return new Operation(service, action, service + ":" + action, resource);
  }

  private static Operation s3Control(Request request) {
    var tags = S3_CONTROL + "tags/";
    if (!request.path().startsWith(tags)) {
      return new Operation("s3control", request.method() + " " + request.path(), "s3:*", "*");
    }
    var action =
        switch (request.method()) {
          case "GET" -> "ListTagsForResource";
          case "DELETE" -> "UntagResource";
          default -> "TagResource";
        };
    return new Operation(
        "s3control", action, "s3:" + action, request.path().substring(tags.length()));
  }

  /** Works out which resource a call is about. This may need a lookup in moto. */
  public interface Naming {
    String resource() throws IOException;
  }

  /**
   * Returns this operation with the resource that {@code naming} finds. If it finds none or fails,
   * the operation is unchanged, because the call must still be answered.
   */
  public Operation on(Naming naming) {
    try {
      var found = naming.resource();
      return found.isEmpty() ? this : new Operation(service, action, permission, found);
    } catch (IOException | IllegalArgumentException e) {
      return this;
    }
  }

  /** Returns whether the operation changes anything in the cloud. */
  public boolean isWrite() {
    return !READ.matcher(action).matches() && !action.startsWith("GET ");
  }

  /** The bucket that an S3 call is about. */
  public Optional<String> bucket() {
    return bucketIn(resource);
  }

  /** Returns the bucket that a resource is, or is in. */
  public static Optional<String> bucketIn(String resource) {
    return resource.startsWith(S3Operations.ARN)
        ? Optional.of(
            Splitter.on('/').splitToList(resource.substring(S3Operations.ARN.length())).getFirst())
        : Optional.empty();
  }
}
