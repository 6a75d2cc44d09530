package dev.chandler.aws.links;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.chandler.api.Sharing;
import dev.chandler.aws.Statement;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Request} asks of a Bucket, a Queue, a Topic or a Resource.
 *
 * @param extent how much of the owner's resource the user has
 * @param statements for the owner's policy
 * @param keyStatements for the policy of the key that encrypts the owner's resource, if it has one
 * @param revocation statements for the owner's policy, should the user be retained and then lose
 *     its access
 * @param notifications for a bucket's notification configuration
 * @param queueArn the queue that subscribes to a topic
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Terms(
    Sharing.@Nullable Extent extent,
    List<Statement> statements,
    List<Statement> keyStatements,
    List<Statement> revocation,
    List<Notification> notifications,
    @Nullable String queueArn) {

  public static final Terms NONE = forPolicy(null, List.of(), List.of());

  public Terms {
    statements = requireNonNullElse(statements, List.of());
    keyStatements = requireNonNullElse(keyStatements, List.of());
    revocation = requireNonNullElse(revocation, List.of());
    notifications = requireNonNullElse(notifications, List.of());
  }

  public static Terms forPolicy(
      Sharing.@Nullable Extent extent, List<Statement> statements, List<Statement> keyStatements) {
    return new Terms(extent, statements, keyStatements, List.of(), List.of(), null);
  }

  /** Whether an owner must write anything in order to grant a request. */
  public static boolean needChange(Request request) {
    var terms = request.terms().as(Terms.class);
    return !terms.statements.isEmpty()
        || !terms.keyStatements.isEmpty()
        || !terms.notifications.isEmpty();
  }

  public static Terms of(ReceivedRequest received) {
    return received.request().terms().as(Terms.class);
  }
}
