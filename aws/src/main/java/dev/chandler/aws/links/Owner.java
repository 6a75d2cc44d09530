package dev.chandler.aws.links;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.chandler.api.PolicySpec;
import dev.chandler.aws.AllowedAccess;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Grants;
import dev.chandler.aws.Placement;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Principal;
import dev.chandler.aws.RefusalStep;
import dev.chandler.aws.Statement;
import dev.chandler.aws.TakenStatements;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The part of a blueprint that Buckets, Queues and Topics share: the resource's policy, and what
 * its principals need of its key.
 *
 * @param taken what the policy takes over from the one that an adopted resource had
 * @param stages those that must run before the resource is written
 * @param outputs the answers that hold as soon as the resource has been written
 * @param refusal for the statements and links that are left out
 */
public record Owner(
    MergedPolicy policy,
    TakenStatements taken,
    boolean isPublic,
    List<Stage> stages,
    Outputs outputs,
    Optional<RefusalStep> refusal) {

  /**
   * The resource that has the policy.
   *
   * @param derived the statements that the owner's own links need
   * @param derivedForKey what those links need of the key
   * @param uses the other objects that those links lead to
   * @param hasManagedKey whether a key of AWS's encrypts it, whose policy nobody can change
   */
  public record Subject(
      Service service,
      String arn,
      List<Statement> derived,
      List<Statement> derivedForKey,
      List<SharedUse> uses,
      boolean hasManagedKey) {}

  /**
   * Works out the policy.
   *
   * @param spec a spec whose key has been {@linkplain TeamKey#resolve resolved}
   * @param save the blueprint's saved values, to which the key is added
   * @throws Failure if a new object has a statement that it may not have
   */
  public static Owner of(
      PolicySpec spec,
      Subject subject,
      Placement place,
      BlueprintContext context,
      SortedMap<String, String> save) {
    var allowance = context.outputsOf(CloudAccount.of(spec)).as(AllowedAccess.class);
    var account = place.account();
    var allowed =
        spec.statements().stream()
            .filter(it -> allowance.excess(it, account.accountId()).isEmpty())
            .toList();
    var refusal =
        RefusalStep.notAllowed(allowance.refusals(spec.statements(), account.accountId()))
            .or(() -> underManagedKey(spec, subject, account));
    if (refusal.isPresent() && context.saved().isEmpty()) {
      throw refusal.get().failure();
    }
    var service = subject.service();
    var own = new ArrayList<>(subject.derived());
    var forKey = new ArrayList<>(subject.derivedForKey());
    var found = Grants.of(TakenStatements.found(TakenStatements.MAIN, context));
    for (var written : allowed) {
      var rendered = service.render(written, subject.arn(), account);
      own.addAll(rendered);
      // What an adopted resource already allowed under its key needs nothing new of that key.
      if (!place.keeps("kmsKeyArn")
          || !PolicyDocument.from(rendered).statements().stream().allMatch(found::imply)) {
        forKey.addAll(service.forKey(written, subject.arn(), account));
      }
    }
    var policy =
        MergedPolicy.of(
            service,
            own,
            context,
            terms ->
                Optional.of(KeyPolicy.managed(context.address().describe()))
                    .filter(_ -> subject.hasManagedKey() && !terms.keyStatements().isEmpty()));
    var hasKey = spec.kmsKeyArn() != null;
    var stages =
        Stream.concat(
            harmfulEdit(spec, subject, account, context)
                .map(it -> new Stage("edit", _ -> it))
                .stream(),
            KeyStep.stage(spec, place, forKey, policy.granted(), context, save).stream());
    return new Owner(
        policy,
        TakenStatements.of(
            TakenStatements.MAIN,
            policy.statements(),
            account,
            context,
            TakenStatements.savedIn(save, spec)),
        allowed.stream().anyMatch(PolicyRules::isPublic),
        stages.toList(),
        policy
            .answers(
                context,
                it -> it.notifications().isEmpty() && (!hasKey || it.keyStatements().isEmpty()))
            .plus(hasKey ? new Outputs(Map.of(KeyStep.KEY, spec.kmsKeyArn())) : Outputs.NONE)
            .plus(
                new Outputs(
                    Maps.toMap(Lists.transform(subject.uses(), SharedUse::output), _ -> true))),
        refusal.or(() -> subject.uses().stream().flatMap(it -> it.refusal().stream()).findFirst()));
  }

  /**
   * Refuses an edit that would end a link which works, before any of the edit is applied. A link
   * that its other end has broken stops nothing else.
   */
  private static Optional<RefusalStep> harmfulEdit(
      PolicySpec spec, Subject subject, CloudAccount account, BlueprintContext context) {
    var dropsKey = subject.hasManagedKey() && context.proven().text(KeyStep.KEY).isPresent();
    var needingKey =
        context.requests().stream()
            .filter(it -> it.permitted() && !Terms.of(it).keyStatements().isEmpty())
            .map(
                it ->
                    new RefusalStep(
                        Reason.LinkRefused,
                        it.user().address().describe() + " cannot use the key that AWS manages",
                        "Nothing has been changed. Keep the key, or first stop sharing with that object."));
    return Stream.concat(
            subject.uses().stream()
                .filter(it -> !context.proven().is(it.output()))
                .flatMap(it -> it.refusal().stream()),
            Stream.concat(underManagedKey(spec, subject, account).stream(), needingKey)
                .filter(_ -> dropsKey))
        .findFirst();
  }

  /** Under a key of AWS's, only the roles and users of the same account can write or read. */
  private static Optional<RefusalStep> underManagedKey(
      PolicySpec spec, Subject subject, CloudAccount account) {
    var own = Optional.of(account.accountId());
    return IntStream.range(0, subject.hasManagedKey() ? spec.statements().size() : 0)
        .filter(
            i -> {
              var written = spec.statements().get(i);
              return !subject.service().forKey(written, subject.arn(), account).isEmpty()
                  && written.principals().stream()
                      .anyMatch(it -> !Principal.of(it).accountId().equals(own));
            })
        .mapToObj(
            i ->
                new RefusalStep(
                    Reason.InvalidSpec,
                    Problem.item("spec.statements", i)
                        + ": neither a service nor another account can use the key that AWS manages",
                    "Set spec.kmsKey or spec.kmsKeyArn."))
        .findFirst();
  }

  /** Whether the spec has a statement that an Account with these outputs does not allow. */
  public static boolean exceeds(PolicySpec spec, Outputs account) {
    return !account
        .as(AllowedAccess.class)
        .refusals(spec.statements(), account.text("accountId").orElse(""))
        .isEmpty();
  }

  /** All the stages: those before the resource, the given ones, and any refusal. */
  public List<Stage> around(List<Stage> own) {
    return Streams.concat(
            stages.stream(), own.stream(), refusal.map(it -> Stage.link("allowance", it)).stream())
        .toList();
  }
}
