package dev.chandler.core;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Makes requests of other objects, and waits for the answers that the object needs.
 *
 * @param answers those that have arrived, by the id of their request
 */
public record RequestStep(List<Request> requests, Map<String, Answer> answers)
    implements ProofStep {

  /** Finds the answers in the outputs of the owners, which must be among the references. */
  public static RequestStep of(List<Request> requests, BlueprintContext context) {
    var answers = new TreeMap<String, Answer>();
    requests.stream()
        .filter(Request::awaits)
        .forEach(
            request ->
                Answer.in(context.outputsOf(request.owner()), request)
                    .ifPresent(it -> answers.put(request.id(), it)));
    return new RequestStep(requests, answers);
  }

  public boolean isGranted(Request request) {
    return !request.awaits() || Answer.GRANTED.equals(answers.get(request.id()));
  }

  @Override
  public String fingerprint() {
    return Json.digest(List.of(requests.stream().map(Request::id).toList(), answers));
  }

  @Override
  public boolean isCheckedForDrift() {
    return false;
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return missingGrant().orElse(new Progress.Done(Outputs.NONE));
  }

  /** The stall for a refusal, or the wait for an answer. Empty if all has been granted. */
  public Optional<Progress> missingGrant() {
    return answers.values().stream()
        .filter(it -> !it.grants())
        .findFirst()
        .<Progress>map(it -> new Progress.Stalled(Reason.LinkRefused, it.refusal(), it.fix()))
        .or(this::awaitedAnswer);
  }

  /** The wait for the first answer that has not arrived. The owner's next status ends it. */
  public Optional<Progress> awaitedAnswer() {
    return requests.stream()
        .filter(it -> it.awaits() && !answers.containsKey(it.id()))
        .findFirst()
        .map(
            it ->
                Progress.Waiting.forEvent(
                    Reason.WaitingForDependency,
                    "Waiting for " + it.owner() + " to " + it.purpose()));
  }
}
