package dev.chandler.aws.bucket;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.chandler.aws.links.Notification;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.Address;
import dev.chandler.core.Outputs;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class NotificationMergeTest {
  private static final Address BUCKET = new Address("i", "1", "shop", "Bucket", "uploads");
  private static final List<String> PREFIXES = List.of("", "a", "a/", "a/b", "b", "b/", "c");

  private static Address queue(String name) {
    return new Address("i", "1", name, "Queue", "work");
  }

  private static List<Notification> entries(String queue, String prefix) {
    return List.of(
        new Notification(
            "spec.subscriptions[0]", queue, List.of("s3:ObjectCreated:*"), prefix, ""));
  }

  private static ReceivedRequest request(String name, String prefix) {
    return request(name, prefix, Outputs.NONE);
  }

  private static ReceivedRequest request(String name, String prefix, Outputs limits) {
    var terms = new Terms(null, null, null, null, entries(name, prefix), null);
    return new ReceivedRequest(
        new ReceivedRequest.User(queue(name), "", 0, Map.of(), ReceivedRequest.User.State.LIVE),
        Request.of(
            queue(name), new Reference("Bucket", "shop/uploads"), "", Request.Bond.AWAITED, terms),
        ReceivedRequest.Standing.PERMITTED,
        limits);
  }

  private static NotificationMerge merge(
      Map<Address, List<Notification>> present, List<ReceivedRequest> requests) {
    return NotificationMerge.of(
        BUCKET, requests, List.of(), it -> present.getOrDefault(it, List.of()), Set.of());
  }

  @Test
  void noEditEverMakesAnOverlapOrTakesAnotherQueuesEvents() {
    var random = new Random(21);
    Map<Address, List<Notification>> present = Map.of();
    var wanted = new TreeMap<String, String>();
    int refused = 0;
    for (int edit = 0; edit < 2000; edit++) {
      var name = "team" + random.nextInt(4);
      wanted.compute(
          name,
          (_, _) -> random.nextInt(4) == 0 ? null : PREFIXES.get(random.nextInt(PREFIXES.size())));
      var requests =
          wanted.entrySet().stream().map(it -> request(it.getKey(), it.getValue())).toList();

      var merge = merge(present, requests);

      var all = merge.entries().values().stream().flatMap(List::stream).toList();
      assertThat(all).allMatch(one -> all.stream().filter(one::overlaps).count() == 1);
      for (var request : requests) {
        var user = request.user().address();
        var own = Terms.of(request).notifications();
        var before = present.getOrDefault(user, List.of());
        var isRefused = merge.refusals().containsKey(request.request().id());
        assertThat(merge.entries().get(user)).isEqualTo(isRefused ? before : own);
        assertThat(isRefused && before.equals(own)).isFalse();
        assertThat(merge(merge.entries(), requests)).as("it has settled").isEqualTo(merge);
      }
      refused += merge.refusals().size();
      present = merge.entries();
    }
    assertThat(refused).isPositive();
  }

  @Test
  void aRefusedEditKeepsNothingThatIsNoLongerShared() {
    var present = Map.of(queue("x"), entries("x", "a"), queue("y"), entries("y", "secret"));
    var narrowed = request("y", "a/b", new Outputs(Map.of("prefix", "a")));

    assertThat(merge(present, List.of(request("x", "a"), narrowed)).entries().get(queue("y")))
        .isEmpty();
  }

  @Test
  void twoQueuesCanSwapTheirPrefixes() {
    var present = Map.of(queue("x"), entries("x", "a"), queue("y"), entries("y", "b"));

    assertThat(merge(present, List.of(request("x", "b"), request("y", "a"))).refusals()).isEmpty();
  }

  @Test
  void aRefusalNamesNoObjectOfAnotherTenant() {
    var merge =
        merge(
            Map.of(queue("x"), entries("x", "a")), List.of(request("x", "a"), request("y", "a/b")));

    assertThat(Iterables.getOnlyElement(merge.refusals().values()).refusal())
        .startsWith("spec.subscriptions[0]: overlaps a subscription from another namespace");
  }

  @Test
  void anEntryThatAnotherToolHasMadeForTheSameQueueIsEnough() {
    var merge =
        NotificationMerge.of(
            BUCKET, List.of(request("x", "a")), entries("x", "a"), _ -> List.of(), Set.of());

    assertThat(merge)
        .isEqualTo(
            new NotificationMerge(new LinkedHashMap<>(Map.of(queue("x"), List.of())), Map.of()));
  }
}
