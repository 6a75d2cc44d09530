package dev.chandler.aws.links;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chandler.api.Sharing;
import dev.chandler.api.Sharing.Extent;
import dev.chandler.aws.Principal;
import dev.chandler.aws.RefusalStep;
import dev.chandler.aws.Statement;
import dev.chandler.core.Address;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.arns.Arn;

/**
 * One object's use of a Bucket, a Queue or a Topic, which may be in another namespace or AWS
 * account.
 *
 * @param field the field of the user's spec that names the owner
 */
public record SharedUse(
    String field, Reference owner, Extent wanted, Outputs outputs, Address user) {

  private record Limit(@JsonProperty(Sharing.OUTPUT) @Nullable Extent most) {}

  public static SharedUse of(
      String field, Reference owner, Extent wanted, BlueprintContext context) {
    return new SharedUse(field, owner, wanted, context.outputsOf(owner), context.address());
  }

  /** As much of what is wanted as the owner gives. Empty if it gives none of it. */
  public Optional<Extent> permitted() {
    var most = outputs.as(Limit.class).most();
    return outputs.is(Outputs.WITHDRAWN)
        ? Optional.empty()
        : most == null ? Optional.of(wanted) : most.within(wanted);
  }

  public boolean isWhollyPermitted() {
    return permitted().equals(Optional.of(wanted));
  }

  /** The stall for wanting more than the owner's {@code sharedWith} gives. */
  public Optional<RefusalStep> refusal() {
    return Optional.ofNullable(outputs.as(Limit.class).most())
        .filter(it -> !outputs.is(Outputs.WITHDRAWN) && !it.covers(wanted))
        .map(
            most ->
                new RefusalStep(
                    Reason.NotShared,
                    field + ": needs " + wanted + ", and " + owner + " is shared for " + most,
                    "Ask for less, or ask its owner to change spec.sharedWith."));
  }

  public boolean crossesAccounts() {
    return !outputs.text("accountId").equals(Optional.of(user.cloudAccount()));
  }

  public boolean crossesNamespaces() {
    return !owner.namespace(user.namespace()).equals(user.namespace());
  }

  /**
   * What the owner must know or do, for a role whose own policy has these statements. In another
   * account, the owner's policy must allow the same. That policy names the role in a condition, as
   * AWS refuses a policy whose principal is a role that has been deleted.
   */
  public Optional<Request> requestFor(String roleArn, List<Statement> ofRole) {
    var extent = permitted().orElseThrow();
    var partition = Arn.fromString(roleArn).partition();
    var root = List.of(Principal.rootOf(partition, user.cloudAccount()));
    var ofResource =
        ofRole.stream().filter(it -> !Service.KMS.has(it.action().getFirst())).toList();
    UnaryOperator<Statement> forRole =
        it -> it.and("ArnEquals", Statement.PRINCIPAL_ARN, List.of(roleArn));
    if (crossesAccounts()) {
      var ofKey =
          ofRole.stream()
              .filter(it -> !ofResource.contains(it))
              .map(
                  it ->
                      new Statement(it.effect(), null, it.action(), List.of("*"), it.condition()));
      return Optional.of(
          Request.of(
              user,
              owner,
              "allow the role in its policy",
              Request.Bond.AWAITED,
              Terms.forPolicy(
                  extent,
                  ofResource.stream().map(it -> forRole.apply(it.to("AWS", root))).toList(),
                  ofKey.map(it -> forRole.apply(it.to("AWS", root))).toList())));
    }
    var revocation =
        new Statement(
                "Deny",
                null,
                ofResource.stream().flatMap(it -> it.action().stream()).distinct().toList(),
                ofResource.stream()
                    .flatMap(it -> requireNonNull(it.resource()).stream())
                    .distinct()
                    .toList(),
                null)
            .to("AWS", List.of("*"));
    return Optional.of(
            Request.of(
                user,
                owner,
                "know the role",
                Request.Bond.TOLD,
                new Terms(
                    extent,
                    List.of(),
                    List.of(),
                    List.of(forRole.apply(revocation)),
                    List.of(),
                    null)))
        .filter(_ -> crossesNamespaces());
  }
}
