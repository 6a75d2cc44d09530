package dev.chandler.aws.links;

import static java.util.Objects.requireNonNull;

import dev.chandler.aws.Statement;
import dev.chandler.core.Answer;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.ReceivedRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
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
    var fixed = Stream.concat(own.stream().distinct(), revocation(context).stream()).toList();
    var asked = List.<Statement>of();
    var granted = new ArrayList<ReceivedRequest>();
    var refusals = Outputs.NONE;
    for (var received : inOrder(context)) {
      var terms = Terms.of(received);
      var more = compact(Stream.concat(asked.stream(), terms.statements().stream()));
      var refusal =
          more.equals(asked) || service.hasRoomFor(joined(fixed, more))
              ? objection.apply(terms)
              : Optional.of(full(service, context));
      if (refusal.isPresent()) {
        refusals = refusals.plus(refusal.get().to(received.request()));
      } else {
        asked = more;
        granted.add(received);
      }
    }
    granted.sort(Comparator.comparingInt(context.requests()::indexOf));
    return new MergedPolicy(joined(fixed, asked), granted, refusals);
  }

  private static List<Statement> joined(List<Statement> fixed, List<Statement> asked) {
    return Stream.concat(fixed.stream(), asked.stream()).distinct().toList();
  }

  private static List<ReceivedRequest> inOrder(BlueprintContext context) {
    return context.requests().stream()
        .filter(ReceivedRequest::permitted)
        .sorted(
            Comparator.comparing(
                it -> Answer.in(context.proven(), it.request()).filter(Answer::grants).isEmpty()))
        .toList();
  }

  /** One Deny for all the roles that still have what they may not, however many they are. */
  private static Optional<Statement> revocation(BlueprintContext context) {
    var all =
        context.requests().stream()
            .filter(ReceivedRequest::mustBeRevoked)
            .flatMap(it -> Terms.of(it).revocation().stream())
            .toList();
    Function<Function<Statement, List<String>>, List<String>> union =
        part -> all.stream().flatMap(it -> part.apply(it).stream()).distinct().sorted().toList();
    return Optional.of(
            new Statement(
                    "Deny",
                    null,
                    union.apply(Statement::action),
                    union.apply(it -> requireNonNull(it.resource())),
                    null)
                .to("AWS", List.of("*"))
                .forRoles(union.apply(Statement::roles)))
        .filter(_ -> !all.isEmpty());
  }

  /**
   * Joins the statements that differ only in their roles, and sorts them, so that their order of
   * arrival is no reason for a plan.
   */
  private static List<Statement> compact(Stream<Statement> statements) {
    var alike = new TreeMap<String, Statement>();
    statements.forEach(
        it ->
            alike.merge(
                Json.write(it.roles().isEmpty() ? it : it.forRoles(List.of())),
                it,
                (first, next) ->
                    first.roles().isEmpty()
                        ? first
                        : first.forRoles(
                            Stream.concat(first.roles().stream(), next.roles().stream())
                                .distinct()
                                .sorted()
                                .toList())));
    return List.copyOf(alike.values());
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
