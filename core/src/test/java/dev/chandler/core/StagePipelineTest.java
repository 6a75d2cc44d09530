package dev.chandler.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StagePipelineTest {
  private static final Action CREATE = new Action(Action.Verb.CREATE, "thing", false, List.of());

  private final InMemoryLedgerStore store = new InMemoryLedgerStore();
  private final LedgerKey key = new LedgerKey(LedgerKey.generate());
  private final List<String> calls = new ArrayList<>();
  private String approval = "";
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final Backoff backoff = new Backoff(() -> now);
  private final Scripted first = new Scripted("first");
  private final Scripted second = new Scripted("second");

  @Test
  void runsStagesInOrderAndPassesOutputsOn() {
    assertThat(advance(false))
        .isEqualTo(new Progress.Done(new Outputs(Map.of("first", "made", "second", "made"))));
    assertThat(calls)
        .containsExactly(
            "plan first",
            "apply first",
            "prove first",
            "plan second",
            "apply second",
            "prove second");
    assertThat(second.given.values()).containsOnlyKeys("first");
  }

  @Test
  void savesNamesBeforeTheFirstPlan() {
    first.failure = Failure.temporary("down");
    advance(false);

    assertThat(ledger().entry().saved()).containsEntry("name", "chosen");
  }

  @Test
  void leavesProvenStagesAlone() {
    advance(false);
    int writes = store.writes;

    assertThat(advance(false)).isInstanceOf(Progress.Done.class);
    assertThat(calls).isEmpty();
    assertThat(store.writes).isEqualTo(writes);
  }

  @Test
  void aPlanIsRoutineOnlyWhileNothingIsKnownToHaveChanged() {
    advance(true);
    assertThat(List.of(first.routine, second.routine)).containsExactly(false, false);

    advance(true);
    assertThat(List.of(first.routine, second.routine)).containsExactly(true, true);

    first.pending = List.of(CREATE);
    advance(true);
    assertThat(List.of(first.routine, second.routine)).containsExactly(true, false);
  }

  @Test
  void aRecheckThatFindsNothingWritesNothing() {
    advance(false);
    int writes = store.writes;
    advance(true);

    assertThat(calls).containsExactly("plan first", "prove first", "plan second", "prove second");
    assertThat(store.writes).isEqualTo(writes);
  }

  @Test
  void waitsForAProofWithoutPlanningAgainAndStallsAtTheDeadline() {
    second.works = false;
    var waiting = (Progress.Waiting) advance(false);
    now = now.plusSeconds(60);
    var later = (Progress.Waiting) advance(false);

    assertThat(calls).containsExactly("prove second");
    assertThat(later.deadline()).isEqualTo(waiting.deadline());
    assertThat(later.retryAt()).isEqualTo(now.plusSeconds(20));
    assertThat(ledger().entry().proven()).isNull();

    now = waiting.deadline();
    assertThat(((Progress.Stalled) advance(false)).reason()).isEqualTo(Reason.TimedOut);
  }

  @Test
  void retriesTemporaryFailuresWithoutEnd() {
    first.failure = Failure.temporary("throttled");
    advance(false);
    now = now.plus(Duration.ofDays(30));

    assertThat(advance(false))
        .isEqualTo(new Progress.Waiting(Reason.Retrying, "throttled", now.plusSeconds(60), null));
  }

  @Test
  void holdsAPlanThatLosesDataAndKeepsWhatWasProven() {
    advance(false);
    first.pending =
        List.of(
            CREATE,
            new Action(
                Action.Verb.REPLACE,
                "thing",
                true,
                List.of(new Action.Difference("size", "1", "2", true))));

    var stalled = (Progress.Stalled) advance(true);

    assertThat(calls).containsExactly("plan first");
    assertThat(stalled.reason()).isEqualTo(Reason.AwaitingApproval);
    assertThat(stalled.message()).contains("replace thing (forced by size)");
    assertThat(ledger().entry().proven()).isNotNull();
    assertThat(advance(false)).as("a later pass does not forget").isEqualTo(stalled);
  }

  @Test
  void aHeldPlanDoesNotDenyWhatAnEarlierStageHasApplied() {
    first.pending = List.of(CREATE);
    second.pending = List.of(new Action(Action.Verb.REPLACE, "thing", true, List.of()));

    var stalled = (Progress.Stalled) advance(false);

    assertThat(calls).contains("apply first");
    assertThat(stalled.fix()).startsWith("None of this plan has run");
  }

  @Test
  void anApprovalWorksOnceEvenForAnIdenticalPlan() {
    var replace = List.of(new Action(Action.Verb.REPLACE, "thing", true, List.of()));
    first.pending = replace;
    approval = ((Progress.Stalled) advance(true)).held().id();
    assertThat(advance(true)).isInstanceOf(Progress.Done.class);

    first.pending = replace;

    assertThat(((Progress.Stalled) advance(true)).held().id()).isNotEqualTo(approval);
    assertThat(calls).containsExactly("plan first");
  }

  @Test
  void anApprovedChangeThatIsCutShortIsFinishedWithNoSecondApproval() {
    first.pending = List.of(new Action(Action.Verb.REPLACE, "thing", true, List.of()));
    approval = ((Progress.Stalled) advance(true)).held().id();
    first.cutShort = true;
    assertThat(advance(true)).isInstanceOf(Progress.Waiting.class);

    first.cutShort = false;
    first.pending =
        List.of(
            new Action(Action.Verb.RECREATE, "thing", true, List.of()),
            new Action(Action.Verb.DELETE, "other", true, List.of()));
    assertThat(advance(true)).as("more than was approved").isInstanceOf(Progress.Stalled.class);
    first.pending = first.pending.subList(0, 1);
    assertThat(advance(true)).isInstanceOf(Progress.Done.class);
  }

  @Test
  void housekeepingNeedsNoApproval() {
    first.pending = List.of(new Action(Action.Verb.DELETE, "attachment", false, List.of()));

    assertThat(advance(true)).isInstanceOf(Progress.Done.class);
  }

  @Test
  void dataThatHasVanishedIsNoLongerProven() {
    advance(false);
    first.pending = List.of(new Action(Action.Verb.RECREATE, "thing", true, List.of()));

    assertThat(((Progress.Stalled) advance(true)).reason()).isEqualTo(Reason.Vanished);
    assertThat(ledger().entry().proven()).isNull();
  }

  @Test
  void aCheckThatFailsChangesNoRecord() {
    advance(false);
    int writes = store.writes;
    first.failure = Failure.temporary("throttled");

    assertThat(advance(true)).isInstanceOf(Progress.Waiting.class);
    assertThat(store.writes).isEqualTo(writes);

    first.failure = null;
    advance(true);
    assertThat(first.routine).isTrue();
  }

  @Test
  void aRepairThatLeavesTheSameDifferenceIsNotRepeatedButAnotherIsMade() {
    advance(false);
    first.stubborn = true;
    first.pending =
        List.of(
            new Action(
                Action.Verb.UPDATE,
                "thing",
                false,
                List.of(new Action.Difference("size", "1", "2", false))));

    assertThat(((Progress.Done) advance(true)).outputs().notes())
        .singleElement()
        .asString()
        .contains("update thing (size)");
    assertThat(calls).contains("apply first");
    assertThat(((Progress.Done) advance(true)).outputs().notes()).hasSize(1);
    assertThat(calls).doesNotContain("apply first");

    first.stubborn = false;
    first.pending =
        List.of(
            new Action(
                Action.Verb.UPDATE,
                "thing",
                false,
                List.of(new Action.Difference("size", "0", "2", false))));
    assertThat(((Progress.Done) advance(true)).outputs().notes()).isEmpty();
    assertThat(calls).contains("apply first");
  }

  private Ledger ledger() {
    return new Ledger(new Address("test", "1", "ns", "Thing", "a"), store, key);
  }

  private Progress advance(boolean recheck) {
    calls.clear();
    var stages = List.of(new Stage("first", first::given), new Stage("second", second::given));
    var blueprint =
        new Blueprint(Map.of("name", "chosen"), Outputs.NONE, stages, _ -> Optional.empty());
    return new StagePipeline(
            ledger(),
            NameRegistry.NONE,
            backoff,
            new ReconcileOptions(recheck, approval, Adoption.NOT_ASKED),
            new StagePipeline.Observer() {})
        .advance(blueprint, LedgerEntry.Basis.of(Map.of(), Map.of()));
  }

  private final class Scripted implements Step {
    final String name;
    List<Action> pending = List.of(CREATE);
    boolean works = true;
    boolean cutShort;
    boolean stubborn;
    boolean routine;
    Failure failure;
    Outputs given;

    Scripted(String name) {
      this.name = name;
    }

    Step given(Outputs outputs) {
      given = outputs;
      return this;
    }

    @Override
    public String fingerprint() {
      return name;
    }

    @Override
    public Plan plan(StepContext context) {
      calls.add("plan " + name);
      routine = context.routine();
      if (failure != null) {
        throw failure;
      }
      return new Plan() {
        @Override
        public Change change() {
          return new Change("id-" + name, pending);
        }

        @Override
        public Outputs apply() {
          if (cutShort) {
            throw Failure.temporary("killed");
          }
          if (!pending.isEmpty()) {
            calls.add("apply " + name);
          }
          pending = stubborn ? pending : List.of();
          return new Outputs(Map.of(name, "made"));
        }
      };
    }

    @Override
    public Plan planRemoval(StepContext context) {
      return Plan.nothing(Outputs.NONE);
    }

    @Override
    public Progress prove(StepContext context, Outputs outputs) {
      calls.add("prove " + name);
      return works
          ? new Progress.Done(Outputs.NONE)
          : context.backoff().waitUntilDeadline("not yet");
    }
  }
}
