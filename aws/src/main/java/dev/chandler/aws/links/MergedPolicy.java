package dev.chandler.aws.links;

import dev.chandler.aws.Statement;
import dev.chandler.core.Answer;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.ReceivedRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The statements of one resource's policy: the owner's own, and then those that others ask for.
 *
 * @param granted the requests whose statements are in it
 * @param refusals the answers to the other permitted requests
 */
public record MergedPolicy(
    List<Statement> statements, List<ReceivedRequest> granted, Outputs refusals) {

  /**
   * Adds each request that fits. Those that were granted before go first, so that a newcomer never
   * takes another's place.
   *
   * @param objection why the owner cannot grant some terms, if it cannot
   * @throws Failure if the owner's own statements do not fit
   */
  public static MergedPolicy of(
      Service service,
      List<Statement> own,
      BlueprintContext context,
      Function<Terms, Optional<Answer>> objection) {
    if (!service.hasRoomFor(own)) {
      throw Failure.invalid("spec.statements", "are too long: " + service.limit(), "Remove some.");
    }
    var statements = new LinkedHashSet<>(own);
    var granted = new ArrayList<ReceivedRequest>();
    var refusals = Outputs.NONE;
    for (var received : inOrder(context)) {
      var terms = Terms.of(received);
      var more = new LinkedHashSet<>(statements);
      more.addAll(received.permitted() ? terms.statements() : terms.revocation());
      var refusal =
          service.hasRoomFor(List.copyOf(more))
              ? objection.apply(terms).filter(_ -> received.permitted())
              : Optional.of(full(service, context));
      if (refusal.isPresent()) {
        refusals = refusals.plus(refusal.get().to(received.request()));
        continue;
      }
      statements = more;
      if (received.permitted()) {
        granted.add(received);
      }
    }
    return new MergedPolicy(stable(own, statements), granted, refusals);
  }

  private static List<ReceivedRequest> inOrder(BlueprintContext context) {
    return context.requests().stream()
        .filter(it -> it.permitted() || it.mustBeRevoked())
        .sorted(
            Comparator.comparing(ReceivedRequest::permitted)
                .thenComparing(
                    it ->
                        Answer.in(context.proven(), it.request()).filter(Answer::grants).isEmpty()))
        .toList();
  }

  /** Sorts the requested statements, so that their order of arrival is no reason for a plan. */
  private static List<Statement> stable(List<Statement> own, Set<Statement> all) {
    return Stream.concat(
            own.stream().distinct(),
            all.stream().filter(it -> !own.contains(it)).sorted(Comparator.comparing(Json::write)))
        .toList();
  }

  private static Answer full(Service service, BlueprintContext context) {
    return new Answer(
        "The policy of " + context.address().describe() + " is full: " + service.limit(),
        "Ask its owner to remove a statement or another user.");
  }

  /** The answers that need no later stage: the refusals, and the grants that pass this test. */
  public Outputs answers(BlueprintContext context, Predicate<Terms> isComplete) {
    return granted.stream()
        .filter(it -> isComplete.test(Terms.of(it)))
        .map(it -> Answer.GRANTED.to(it.request()))
        .reduce(Answer.having(context.requests()).plus(refusals), Outputs::plus);
  }
}
