package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Rollout;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.RolloutQueue.Standing;
import dev.chandler.reconciler.RolloutQueue.User;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RolloutQueueTest {
  /** Users act in any order, and one that waits acts again only once one that it watches has. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fewChangeAtOnceNoneIsForgottenAndNoneBeginsAfterAFailure(boolean withFailure) {
    for (int seed = 0; seed < 200; seed++) {
      var random = new Random(seed);
      var rules = new Rollout(1 + random.nextInt(4), 0);
      var users = new LinkedHashMap<ObjectKey, User>();
      IntStream.range(0, 12)
          .mapToObj(i -> new ObjectKey("Resource", "n", "r" + i))
          .forEach(it -> users.put(it, new User(it, "old", "old", Standing.GOING)));
      var awake = new ArrayList<>(users.keySet());
      var watching = new HashMap<ObjectKey, List<ObjectKey>>();
      var doomed = withFailure ? awake.get(random.nextInt(awake.size())) : null;
      while (!awake.isEmpty()) {
        var key = awake.remove(random.nextInt(awake.size()));
        var turns = new RolloutQueue("new", rules, List.copyOf(users.values()));
        if (users.get(key).target().equals("new")) {
          var end =
              key.equals(doomed)
                  ? Standing.FAILED
                  : random.nextInt(4) == 0 ? Standing.AWAITING_APPROVAL : Standing.GOING;
          users.put(key, new User(key, end == Standing.GOING ? "new" : "old", "new", end));
        } else if (turns.ahead(key).isEmpty()) {
          assertThat(users.values())
              .as("seed %d", seed)
              .noneMatch(it -> it.standing() == Standing.FAILED);
          users.put(key, new User(key, "old", "new", Standing.GOING));
          awake.add(key);
        } else {
          watching.put(key, List.copyOf(turns.ahead(key)));
          continue;
        }
        var woken =
            watching.keySet().stream().filter(it -> watching.get(it).contains(key)).toList();
        woken.forEach(watching::remove);
        awake.addAll(woken);
        assertThat(users.values())
            .filteredOn(it -> it.equals(new User(it.key(), "old", "new", Standing.GOING)))
            .as("seed %d", seed)
            .hasSizeLessThanOrEqualTo(rules.atOnce());
      }
      var end = new RolloutQueue("new", rules, List.copyOf(users.values()));
      assertThat(end.isStopped()).as("seed %d", seed).isEqualTo(withFailure);
      assertThat(withFailure || end.queue().isEmpty()).as("seed %d", seed).isTrue();
    }
  }

  @Test
  void aToleratedFailureHoldsNoOneBack() {
    var failed = new User(new ObjectKey("Resource", "n", "a"), "old", "new", Standing.FAILED);
    var next = new User(new ObjectKey("Resource", "n", "b"), "old", "old", Standing.GOING);

    assertThat(new RolloutQueue("new", new Rollout(1, 0), List.of(failed, next)).ahead(next.key()))
        .containsExactly(failed.key());
    assertThat(new RolloutQueue("new", new Rollout(1, 1), List.of(failed, next)).ahead(next.key()))
        .isEmpty();
  }
}
