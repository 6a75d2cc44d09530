package dev.chandler.sandbox.sns;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Splitter;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.MotoQuery;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.Service;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Passes SNS calls to moto. It works out each call's topic, and adds the checks that moto lacks.
 */
public record Sns(Moto moto) implements Service {
  @Override
  public Operation operation(Request request, String account, String region) {
    var parameters = request.parameters();
    var named =
        Stream.of("TopicArn", "ResourceArn", "TargetArn", "SubscriptionArn")
            .flatMap(it -> Stream.ofNullable(parameters.get(it)))
            // A subscription's ARN is its topic's ARN followed by an id, so cut the id off.
            .map(it -> Splitter.on(':').splitToStream(it).limit(6).collect(joining(":")))
            .findFirst()
            .or(
                () ->
                    Optional.ofNullable(parameters.get("Name"))
                        .map(it -> new Scope(account, region).arn("sns", it)));
    return Operation.of(request, "sns").on(() -> named.orElse(""));
  }

  @Override
  public List<Requirement> requirements(Call call) {
    return List.of(
        Requirement.of(
            call,
            call.operation().permission().replace("PublishBatch", "Publish"),
            call.operation().resource()));
  }

  @Override
  public Reply answer(Call call) throws IOException {
    switch (call.operation().action()) {
      case "CreateTopic" -> checkSameTags(call);
      case "Subscribe" -> {
        // moto would really post each message to that URL.
        if (call.request().parameters().getOrDefault("Protocol", "").startsWith("http")) {
          throw new Refused(400, "InvalidParameter", "The sandbox delivers to no HTTP endpoint");
        }
      }
      default -> {}
    }
    return moto.forward(call);
  }

  /** Refuses CreateTopic for an existing topic if the tags differ. Otherwise the call succeeds. */
  private void checkSameTags(Call call) throws IOException {
    var parameters = call.request().parameters();
    var wanted = new HashMap<String, String>();
    for (int i = 1; parameters.containsKey("Tags.member." + i + ".Key"); i++) {
      wanted.put(
          parameters.get("Tags.member." + i + ".Key"),
          parameters.getOrDefault("Tags.member." + i + ".Value", ""));
    }
    var existing =
        new MotoQuery(moto, "sns", "2010-03-31", call.account(), call.region())
            .read("ListTagsForResource", Map.of("ResourceArn", call.operation().resource()));
    if (existing.succeeded()
        && !wanted.isEmpty()
        && !wanted.equals(
            Xml.of(existing).all("ListTagsForResourceResult", "Tags", "member").stream()
                .collect(toMap(it -> it.text("Key"), it -> it.text("Value"))))) {
      throw new Refused(
          400,
          "InvalidParameter",
          "Invalid parameter: Tags Reason: Topic already exists with different tags");
    }
  }

  @Override
  public Reply refusal(Refused refused, Request request, Operation operation) {
    return (refused.code().equals("AccessDenied") ? refused.as(403, "AuthorizationError") : refused)
        .reply(request, operation);
  }
}
