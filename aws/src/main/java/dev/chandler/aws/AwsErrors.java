package dev.chandler.aws;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Classifies AWS's errors, from the SDK or the provider, by whether retrying can help. It uses an
 * error's code and HTTP status, since the message may quote anything that a user wrote.
 */
public final class AwsErrors {
  private static final Pattern TEMPORARY =
      Pattern.compile(
          String.join(
              "|",
              ".*Throttl.*",
              "RequestLimitExceeded",
              "TooManyRequests.*",
              "SlowDown",
              "RequestTimeout.*",
              "OperationAborted.*",
              "ConcurrentModification.*",
              "ConcurrentAccess",
              "StaleTag",
              "ExpiredToken.*",
              "DependencyViolation",
              "ConflictException",
              ".*QueueDeletedRecently",
              "Invalid(Cache|DB|Replication|Global|Serverless|UserGroup)\\w*State.*",
              "Insufficient\\w+Capacity.*",
              "APICallRateForCustomerExceeded",
              "EntityTemporarilyUnmodifiable",
              "RequestExpired",
              "PaginationTokenExpired.*",
              "IDPCommunicationError",
              "(KMS)?Internal.*",
              "ServiceUnavailable.*",
              "KeyUnavailable.*",
              "DependencyTimeout.*",
              ".*SubnetGroupInUse.*"));

  /**
   * The codes that AWS returns for a resource that was created a moment ago, or for a create that
   * was sent twice.
   */
  private static final Pattern PROPAGATION =
      Pattern.compile(
          "NoSuchBucket.*|NoSuchEntity|.*AlreadyExists.*|BucketAlreadyOwnedByYou|ResourceExistsException|InvalidGroup[.].*"
              + "|QueueNameExists|ResourceInUseException|DeleteConflict|ServiceLinkedRoleNotFound.*");

  /**
   * This code and those below are too broad on their own, so the start of AWS's message must match
   * too.
   */
  private static final Pattern IN_USE = Pattern.compile("BadRequestException: [\\w ]*is in use.*");

  private static final Pattern ROLE_NOT_SEEN =
      Pattern.compile(
          "MalformedPolicy\\w*: Invalid principal.*|InvalidParameterValue: IAM role ARN value is invalid.*"
              // RDS says these while the service-linked role that an account's first database needs
              // is new.
              + "|InvalidParameterValue: (Unable to create the resource. Verify that you have permission to create service linked role|Missing necessary credentials).*");

  /**
   * The provider tries to remove the network interfaces that a deleted server still has in its
   * security group. Only the service may, and it does so within minutes.
   */
  private static final Pattern OF_SERVICES_INTERFACE =
      Pattern.compile("(Detach|Delete)NetworkInterface");

  /**
   * The codes that say that a resource does not exist, other than those about something that the
   * call depends on.
   */
  private static final Pattern ABSENT =
      Pattern.compile(
          "(?!ServiceLinkedRole|Kms|KMS).*(NotFound|NoSuch|NonExistentQueue|QueueDoesNotExist).*");

  /** How the provider's SDK prints a reply. */
  private static final Pattern REPLY =
      Pattern.compile(
          "(?:operation error [\\w ]+: (\\w+), [^;]*?)??https response error StatusCode: (\\d{1,3}), RequestID: [^,]*,(?: HostID: [^,]*,)? (?:api error )?([\\w.]+)([^;]*)");

  /** The provider's own messages for cases in which AWS returned no error. */
  private static final Pattern NO_ANSWER =
      Pattern.compile(
          "exceeded maximum number of attempts, |retry quota exceeded, |request send failed, |: context deadline exceeded");

  private static final Pattern NOT_SHOWN_YET =
      Pattern.compile(": (couldn't find resource|empty result|timeout while waiting for state)");

  /**
   * Request ids and attempt counts. They differ on every call, and would make each retry rewrite
   * the status.
   */
  private static final Pattern NOISE =
      Pattern.compile(
          "(Request ?ID|HostID|Extended Request ID): [^,)]*,? ?| ?\\(SDK Attempt Count: \\d+\\)");

  /** One error that AWS sent. */
  private record Reply(String operation, int status, String code, String message) {
    static Reply of(MatchResult found) {
      return new Reply(
          Strings.nullToEmpty(found.group(1)),
          Integer.parseInt(found.group(2)),
          found.group(3),
          found.group(4));
    }

    boolean isTemporary() {
      return status >= 500
          || status == 429
          || TEMPORARY.matcher(code).matches()
          || IN_USE.matcher(code + message).matches()
          || OF_SERVICES_INTERFACE.matcher(operation).matches();
    }

    boolean isPropagation(boolean justMade) {
      return PROPAGATION.matcher(code).matches()
          || ROLE_NOT_SEEN.matcher(code + message).matches()
          || (justMade && isDenial() && operation.matches("(Get|Head|List|Describe)\\w+"));
    }

    /** Some codes come with a 403 although no policy is at fault, such as those of SNS's quotas. */
    boolean isDenial() {
      return (status == 403
              && !code.matches(
                  "RegionDisabled.*|IDPRejectedClaim|InvalidObjectState|InvalidSecurity|\\w+LimitExceeded"))
          || code.matches(
              "(Kms|KMS)?AccessDenied.*|Unauthorized(Operation|Exception)|AuthorizationError");
    }
  }

  private AwsErrors() {}

  /**
   * Classifies the text of a provider's error. A resource that was just created may refuse reads
   * for a while.
   */
  public static Failure triage(String error, boolean justMade) {
    var replies = replies(error);
    if (NO_ANSWER.matcher(error).find()) {
      return Failure.temporary(tidy(error));
    }
    return replies.stream().noneMatch(Reply::isTemporary) && NOT_SHOWN_YET.matcher(error).find()
        ? Failure.notYetVisible(tidy(error))
        : classify(replies, tidy(error), justMade);
  }

  /**
   * Like {@link #triage(String, boolean)}, for a stack whose step can read its resource. The
   * provider names only the state that ended its wait, and the step's next read finds the cause.
   * That is not so for a failed update of a Kafka cluster, which is ACTIVE again afterwards.
   */
  static Failure triageOfOwnStack(String error, boolean justMade) {
    return error.contains(": unexpected state '") && !error.contains("target 'UPDATE_COMPLETE'")
        ? Failure.temporary(error)
        : triage(error, justMade);
  }

  /**
   * Classifies an error of the SDK.
   *
   * @param doing what was being done, such as "assuming role X"
   */
  public static Failure triage(String doing, SdkException error) {
    var message = describe(doing, error);
    if (!(error instanceof AwsServiceException refusal)) {
      return Failure.temporary(message);
    }
    var said = refusal.awsErrorDetails() == null ? "" : refusal.awsErrorDetails().errorMessage();
    return classify(
        List.of(new Reply("", refusal.statusCode(), code(error), ": " + said)), message, false);
  }

  /** Whether a provider's error comes from a call to AWS, rather than from the configuration. */
  public static boolean isFromAws(String error) {
    return !replies(error).isEmpty()
        || NO_ANSWER.matcher(error).find()
        || NOT_SHOWN_YET.matcher(error).find()
        || error.contains("waiting for ");
  }

  static boolean isExpiredSession(String error) {
    return replies(error).stream().anyMatch(it -> isExpiry(it.code()));
  }

  /** EC2 has a code of its own for an expired session. */
  static boolean isExpiry(String code) {
    return code.startsWith("ExpiredToken") || code.equals("RequestExpired");
  }

  /** Whether the caller lacks the permission for a call. */
  public static boolean isDenial(SdkException error) {
    return new Reply("", status(error), code(error), "").isDenial() && !isExpiry(code(error));
  }

  private static List<Reply> replies(String error) {
    return REPLY.matcher(error).results().map(Reply::of).toList();
  }

  private static Failure classify(List<Reply> replies, String message, boolean justMade) {
    if (replies.stream().anyMatch(Reply::isTemporary)) {
      return Failure.temporary(message);
    }
    if (replies.stream().anyMatch(it -> it.isPropagation(justMade))) {
      return Failure.notYetVisible(message);
    }
    return Failure.permanent(
        Reason.CloudRefused,
        message,
        fix(replies) + " Then run chandler reconcile, or wait for the next drift check.");
  }

  private static String fix(List<Reply> replies) {
    if (replies.stream().anyMatch(Reply::isDenial)) {
      return "Allow this call in the policy of the Account's role, and in any policy above it.";
    }
    return replies.stream()
            .anyMatch(it -> it.code().matches(".*(LimitExceeded|OverLimit|TooManyBuckets|Quota).*"))
        ? "Raise the quota in AWS, or remove what is not used."
        : "Fix the problem that AWS reports.";
  }

  /** Makes a read. Returns empty if AWS says that the resource does not exist. */
  public static <T> Optional<T> unlessAbsent(String doing, Supplier<Optional<T>> read) {
    try {
      return read.get();
    } catch (SdkException e) {
      if (ABSENT.matcher(code(e)).matches()) {
        return Optional.empty();
      }
      throw triage(doing, e);
    }
  }

  /** Makes a write. If the resource no longer exists, the write counts as done. */
  public static void write(String doing, Runnable call) {
    var _ =
        unlessAbsent(
            doing,
            () -> {
              call.run();
              return Optional.empty();
            });
  }

  public static String describe(String doing, SdkException error) {
    if (error instanceof AwsServiceException refusal && refusal.awsErrorDetails() != null) {
      var details = refusal.awsErrorDetails();
      var said = Joiner.on(": ").skipNulls().join(details.errorCode(), details.errorMessage());
      return doing + ": " + said + " (StatusCode: " + refusal.statusCode() + ")";
    }
    return doing + ": " + tidy(String.valueOf(error.getMessage()));
  }

  /** AWS's code for the error, or an empty string if AWS did not answer. */
  public static String code(SdkException error) {
    return error instanceof AwsServiceException refusal && refusal.awsErrorDetails() != null
        ? Strings.nullToEmpty(refusal.awsErrorDetails().errorCode())
        : "";
  }

  /** The HTTP status of the error, or 0 if AWS did not answer. */
  public static int status(SdkException error) {
    return error instanceof AwsServiceException refusal ? refusal.statusCode() : 0;
  }

  private static String tidy(String error) {
    return NOISE.matcher(error).replaceAll("");
  }
}
