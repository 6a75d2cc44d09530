package dev.chandler.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What it means under Report that a resource which the Secret needs is missing. */
class SurveyTest {
  private static final LedgerEntry.Proven PROVEN = new LedgerEntry.Proven(Outputs.NONE, null);

  private final Ledger ledger =
      new Ledger(
          new Address("i", "111122223333", "shop", "Identity", "app"),
          new InMemoryLedgerStore(),
          new LedgerKey(LedgerKey.generate()));

  private record Missing(Action.Verb verb) implements ProofStep {
    @Override
    public String fingerprint() {
      return "";
    }

    @Override
    public boolean needs(String resource) {
      return true;
    }

    @Override
    public Plan plan(StepContext context) {
      return Plan.of(List.of(new Action(verb, "a.b", false, List.of())), () -> Outputs.NONE);
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      return new Progress.Done(Outputs.NONE);
    }
  }

  private Survey.Result survey(Action.Verb verb) {
    var stages = List.of(new Stage("main", _ -> new Missing(verb)));
    return new Survey(
            ledger,
            NameRegistry.NONE,
            new Backoff(InstantSource.system()),
            Adoption.NOT_ASKED,
            Survey.Depth.PROVES_ANY,
            false)
        .run(new Blueprint(Map.of(), Outputs.NONE, stages, _ -> Optional.empty()));
  }

  private Reason stall(Action.Verb verb) {
    return ((Progress.Stalled) survey(verb).progress()).reason();
  }

  @Test
  void whatAnEditOnlyAddsIsADifference() {
    ledger.update(it -> it.withProven(PROVEN));

    var result = survey(Action.Verb.CREATE);

    assertThat(result.progress()).isInstanceOf(Progress.Done.class);
    assertThat(result.differences().sentences(80)).containsExactly("a.b is missing");
    assertThat(stall(Action.Verb.RECREATE)).isEqualTo(Reason.Vanished);
  }

  @Test
  void withNoStateToTellWhatIsNewItHasVanished() {
    assertThat(stall(Action.Verb.CREATE)).isEqualTo(Reason.Unusable);

    ledger.update(it -> it.withObserved(PROVEN));
    assertThat(stall(Action.Verb.CREATE)).isEqualTo(Reason.Vanished);

    ledger.update(it -> it.withProven(PROVEN));
    ledger.record(LedgerFact.BOUND, "old");
    assertThat(stall(Action.Verb.CREATE)).isEqualTo(Reason.Vanished);
  }
}
