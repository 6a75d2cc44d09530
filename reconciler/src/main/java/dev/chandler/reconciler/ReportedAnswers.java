package dev.chandler.reconciler;

import dev.chandler.core.Answer;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Request;
import dev.chandler.core.Requests;
import dev.chandler.core.kind.AnswersRequests;
import dev.chandler.manifests.KindType;
import java.util.List;

/**
 * How an owner with {@code spec.drift: Report} answers the requests of other objects. It keeps what
 * it has granted, and grants nothing new for which it would have to change its resources.
 */
record ReportedAnswers(KindType<?, ?> kind, Ledger ledger) {
  /** The requests that the owner's resources may reflect after a withdrawal. */
  List<ReceivedRequest> inEffect() {
    var requests = new Requests(ledger.entry());
    return requests.received().stream()
        .filter(
            it ->
                !it.permitted() || requests.hasGranted(it.request()) || !needsChange(it.request()))
        .toList();
  }

  /**
   * The answers after a survey.
   *
   * @param planned the outputs of the survey's blueprint, which assumes that it is applied
   * @param matches whether the survey found no difference, so that all of it is in place already
   */
  Outputs after(Outputs planned, boolean matches) {
    var received = new Requests(ledger.entry()).received();
    return kind.answersRequests()
        ? received.stream()
            .filter(ReceivedRequest::permitted)
            .map(it -> answer(it.request(), planned, matches).to(it.request()))
            .reduce(Answer.having(received), Outputs::plus)
        : Outputs.NONE;
  }

  private Answer answer(Request request, Outputs planned, boolean matches) {
    if (new Requests(ledger.entry()).hasGranted(request)) {
      return Answer.GRANTED;
    }
    return Answer.in(planned, request)
        .filter(it -> !it.grants() || matches || !needsChange(request))
        .orElse(
            new Answer(
                ledger.address().describe()
                    + " has spec.drift: Report, so it cannot be changed to "
                    + request.purpose(),
                "Ask its owner to set spec.drift to Repair."));
  }

  private boolean needsChange(Request request) {
    return !(kind.logic() instanceof AnswersRequests<?> owner) || owner.needsChange(request);
  }
}
