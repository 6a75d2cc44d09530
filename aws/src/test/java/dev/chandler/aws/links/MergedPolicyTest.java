package dev.chandler.aws.links;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.aws.Statement;
import dev.chandler.core.Address;
import dev.chandler.core.Answer;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MergedPolicyTest {
  private static final Address OWNER = new Address("i", "1", "shop", "Queue", "q");

  private static ReceivedRequest request(int number) {
    var user = new Address("i", "2", "billing", "Identity", "app%03d".formatted(number));
    var statement =
        Statement.allow(List.of("sqs:SendMessage"), List.of("arn:aws:sqs:r:1:q"))
            .to("AWS", List.of("arn:aws:iam::2:root"))
            .and(
                "ArnEquals",
                Statement.PRINCIPAL_ARN,
                List.of("arn:aws:iam::2:role/" + user.name()));
    return new ReceivedRequest(
        new ReceivedRequest.User(user, "", 0, Map.of(), ReceivedRequest.User.State.LIVE),
        Request.of(
            user,
            new Reference("Queue", "shop/q"),
            "",
            Request.Bond.AWAITED,
            Terms.forPolicy(null, List.of(statement), List.of())),
        ReceivedRequest.Standing.PERMITTED,
        Outputs.NONE);
  }

  private static BlueprintContext context(int first, Outputs proven) {
    var requests = IntStream.range(first, 400).mapToObj(MergedPolicyTest::request).toList();
    return new BlueprintContext(
        OWNER, 1, Map.of(), Map.of(), proven, Password.UNCHOSEN, null, null, "", requests);
  }

  @Test
  void aFullPolicyRefusesTheNewcomersAndNeverTheOwnerOrAnEarlierUser() {
    var before = context(100, Outputs.NONE);
    var full = MergedPolicy.of(Service.SQS, List.of(), before, _ -> Optional.empty());
    assertThat(full.granted()).hasSizeBetween(200, 299);
    assertThat(full.statements()).hasSize(1);

    var after = context(0, full.answers(before, _ -> true));
    var later = MergedPolicy.of(Service.SQS, List.of(), after, _ -> Optional.empty());

    assertThat(later.statements()).isEqualTo(full.statements());
    assertThat(
            Answer.in(later.answers(after, _ -> true), request(0).request())
                .orElseThrow()
                .refusal())
        .isEqualTo(
            "The policy of Queue shop/q is full: SQS allows a policy 8192 bytes and 20 statements");
  }
}
