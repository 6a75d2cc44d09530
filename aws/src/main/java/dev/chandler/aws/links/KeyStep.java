package dev.chandler.aws.links;

import com.google.common.collect.Lists;
import dev.chandler.api.KeyedSpec;
import dev.chandler.aws.Placement;
import dev.chandler.aws.Statement;
import dev.chandler.core.Answer;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import dev.chandler.core.Requests;
import dev.chandler.core.Stage;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * Has a key's policy allow the services and accounts that use the resource, and reads it back. A
 * key that is a Resource is asked for the statements. Any other key must already have them.
 *
 * @param own what the object's own spec needs
 * @param users the granted requests that need something of the key, which this step answers
 */
record KeyStep(
    Placement place,
    String keyArn,
    RequestStep asking,
    List<Statement> own,
    List<ReceivedRequest> users)
    implements ProofStep {

  /** The output with the ARN of the key that encrypts new data. */
  static final String KEY = "kmsKeyArn";

  /** The stage, unless nothing is needed of any key. */
  static Optional<Stage> stage(
      KeyedSpec spec,
      Placement place,
      List<Statement> own,
      List<ReceivedRequest> granted,
      BlueprintContext context,
      SortedMap<String, String> save) {
    TeamKey.checkRegion(spec, place.region());
    var users = granted.stream().filter(it -> !Terms.of(it).keyStatements().isEmpty()).toList();
    var all =
        Stream.concat(
                own.stream(), users.stream().flatMap(it -> Terms.of(it).keyStatements().stream()))
            .distinct()
            .sorted(Comparator.comparing(Json::write))
            .toList();
    var asking = RequestStep.of(TeamKey.requests(spec, all, context, save), context);
    var keyArn = spec.kmsKeyArn();
    if (keyArn == null || all.isEmpty()) {
      return Optional.of(Stage.link(TeamKey.STAGE, asking))
          .filter(_ -> !asking.requests().isEmpty());
    }
    // A resource moves to another key only once that key allows its links, or messages would be
    // lost.
    var staysUnderKey = context.proven().text(KEY).equals(Optional.of(keyArn));
    var step = new KeyStep(place, keyArn, asking, own, users);
    return Optional.of(new Stage(TeamKey.STAGE, _ -> step, staysUnderKey));
  }

  @Override
  public List<Request> requests() {
    return asking.requests();
  }

  @Override
  public String fingerprint() {
    return Json.digest(
        List.of(
            keyArn, asking.fingerprint(), own, Lists.transform(users, it -> it.request().id())));
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var key = KeyPolicy.read(place, keyArn, context.ledger().address().describe());
    var all = new ArrayList<>(own);
    users.forEach(it -> all.addAll(Terms.of(it).keyStatements()));
    var objection = key.objection(all);
    if (!(key instanceof KeyPolicy.Unusable)
        && (objection.isPresent() || key instanceof KeyPolicy.Unreadable)) {
      var wait = asking.awaitedAnswer();
      if (wait.isPresent()) {
        return wait.get();
      }
      if (objection.isPresent() && asking.answers().containsValue(Answer.GRANTED)) {
        Requests.doubt(context);
        return context
            .backoff()
            .waitUntilDeadline(
                objection.get().refusal()
                    + ". The Resource in spec.kmsKey has been asked to add it");
      }
    }
    var refusal = key.objection(own).orElse(null);
    if (refusal != null) {
      return new Progress.Stalled(Reason.LinkRefused, refusal.refusal(), refusal.fix());
    }
    return new Progress.Done(
        users.stream()
            .map(
                it ->
                    key.objection(Terms.of(it).keyStatements())
                        .orElse(Answer.GRANTED)
                        .to(it.request()))
            .reduce(key.doubt(key instanceof KeyPolicy.Unusable ? List.of() : all), Outputs::plus));
  }
}
