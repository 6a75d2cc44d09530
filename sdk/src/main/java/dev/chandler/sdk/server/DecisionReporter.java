package dev.chandler.sdk.server;

import dev.chandler.sdk.Decision;
import dev.chandler.sdk.Request;
import dev.chandler.sdk.admission.Admission;
import dev.chandler.sdk.admission.DecisionLine;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Reports each decision to the log, the meters and the module's {@code afterEach} hooks. */
final class DecisionReporter {
  private static final Logger LOG = LoggerFactory.getLogger(DecisionLine.LOGGER);

  private final Admission admission;
  private final MeterRegistry meters;
  private final Tags tags;
  private final Timer allowed;
  private final Timer denied;

  DecisionReporter(Admission admission, MeterRegistry meters) {
    this.admission = admission;
    this.meters = meters;
    this.tags = Tags.of("module", admission.module(), "stage", admission.stage().word());
    this.allowed = meters.timer("chandler.admission", tags.and("allowed", "true"));
    this.denied = meters.timer("chandler.admission", tags.and("allowed", "false"));
  }

  void decided(Request request, Decision decision, long nanos) {
    var isAllowed = decision.verdict().isAllowed();
    (isAllowed ? allowed : denied).record(nanos, TimeUnit.NANOSECONDS);
    decision.steps().forEach(this::report);
    var level = isAllowed ? Level.INFO : Level.WARN;
    if (LOG.isEnabledForLevel(level)) {
      LOG.atLevel(level).log("{}", DecisionLine.of(admission, request, decision));
    }
    for (var hook : admission.settings().webhook().after()) {
      try {
        hook.accept(request, decision);
      } catch (RuntimeException e) {
        LOG.error("afterEach failed", e);
      }
    }
  }

  void refused(String why) {
    meters.counter("chandler.admission.refused", tags).increment();
    LOG.warn("Refused a call: {}", why);
  }

  private void report(Decision.Step step) {
    switch (step.result()) {
      case FAILED -> {
        count("chandler.admission.errors", step);
        LOG.error("{} failed", step.binding(), step.failure().orElse(null));
      }
      case OVERRAN -> {
        count("chandler.admission.timeouts", step);
        LOG.error("{} ran out of time", step.binding());
      }
      case SKIPPED -> LOG.debug("{} does not match: {}", step.binding(), step.detail());
      case UNCHANGED, CHANGED, APPROVED, DENIED -> {}
    }
  }

  private void count(String meter, Decision.Step step) {
    meters.counter(meter, tags.and("binding", step.binding())).increment();
  }
}
