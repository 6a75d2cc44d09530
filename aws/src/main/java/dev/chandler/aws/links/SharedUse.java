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
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.arns.Arn;

/**
 * One object's use of a Bucket, a Queue or a Topic, which may be in another namespace or AWS
 * account.
 *
 * @param field the field of the user's spec that names the owner
 * @param needs what else in that spec decides whether the owner is fit for the use
 * @param unfit why AWS cannot link the two resources, if it cannot
 */
public record SharedUse(
    String field,
    Reference owner,
    Extent wanted,
    Outputs outputs,
    Address user,
    String needs,
    Optional<RefusalStep> unfit) {

  private record Limit(@JsonProperty(Sharing.OUTPUT) @Nullable Extent most) {}

  public static SharedUse of(
      String field, Reference owner, Extent wanted, BlueprintContext context) {
    return new SharedUse(
        field, owner, wanted, context.outputsOf(owner), context.address(), "", Optional.empty());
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

  /**
   * This use, with a test of whether AWS can link the two resources.
   *
   * @param what all that the test depends on in the user's spec
   * @param unfitness gives the rest of a sentence about the owner, if it cannot
   */
  public SharedUse needing(String what, Function<SharedUse, Optional<String>> unfitness) {
    var fault =
        Optional.of(this)
            .filter(SharedUse::isWhollyPermitted)
            .flatMap(unfitness)
            .map(
                it ->
                    new RefusalStep(
                        Reason.LinkRefused,
                        field + ": " + owner + " " + it,
                        "Change that, or name another."));
    return new SharedUse(field, owner, wanted, outputs, user, what, fault);
  }

  /**
   * The stall for wanting more than the owner's {@code sharedWith} gives, or what AWS cannot do.
   */
  public Optional<RefusalStep> refusal() {
    return Optional.ofNullable(outputs.as(Limit.class).most())
        .filter(it -> !outputs.is(Outputs.WITHDRAWN) && !it.covers(wanted))
        .map(
            most ->
                new RefusalStep(
                    Reason.NotShared,
                    field + ": needs " + wanted + ", and " + owner + " is shared for " + most,
                    (wanted.prefix().startsWith(most.prefix())
                            ? "Ask for less"
                            : "Write a prefix that starts with " + most.prefix())
                        + ", or ask its owner to change spec.sharedWith."))
        .or(this::unfit);
  }

  /**
   * The name of an output of the user, which says that its spec had this use when it was proven.
   */
  String output() {
    return "uses/" + Json.digest(List.of(owner, wanted, needs)).substring(0, 12);
  }

  /** What a step that makes this link must wait for, given the request that it makes. */
  public Optional<Progress> obstacle(Optional<Request> request, BlueprintContext context) {
    return unfit
        .<Progress>map(it -> new Progress.Stalled(it.reason(), it.cause(), it.fix()))
        .or(() -> RequestStep.of(request.stream().toList(), context).missingGrant());
  }

  public boolean crossesAccounts() {
    return !outputs.text("accountId").equals(Optional.of(user.cloudAccount()));
  }

  public Address ownersAddress() {
    return new Address(
        user.installation(),
        outputs.text("accountId").orElseThrow(),
        present().namespace(user.namespace()),
        owner.kind(),
        present().localName());
  }

  /** The owner by the name that it has now, if the spec has a former one. */
  private Reference present() {
    return outputs.text(Outputs.MOVED_TO).map(it -> new Reference(owner.kind(), it)).orElse(owner);
  }

  public boolean crossesNamespaces() {
    return !present().namespace(user.namespace()).equals(user.namespace());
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
    UnaryOperator<Statement> forRole = it -> it.forRoles(List.of(roleArn));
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
