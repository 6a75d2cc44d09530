package dev.chandler.sandbox.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteSource;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.Service;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Passes DynamoDB calls to moto. It first works out each call's tables and index, so that policies
 * are evaluated against the same ARNs as in AWS.
 */
public record DynamoDb(Moto moto) implements Service {
  /**
   * The permission that each kind of item in a transaction needs. The transaction itself has none.
   */
  private static final Map<String, String> IN_A_TRANSACTION =
      Map.of(
          "Put",
          "PutItem",
          "Update",
          "UpdateItem",
          "Delete",
          "DeleteItem",
          "Get",
          "GetItem",
          "ConditionCheck",
          "ConditionCheckItem");

  @Override
  public Operation operation(Request request, String account, String region) {
    var input = request.json();
    var table =
        input
            .path("TableName")
            .asText(input.path("ResourceArn").asText(input.path("StreamArn").asText()));
    var index = input.has("IndexName") ? "/index/" + input.path("IndexName").asText() : "";
    return Operation.of(request, "dynamodb")
        .on(() -> table.isEmpty() ? "" : arn(account, region, table) + index);
  }

  @Override
  public List<Requirement> requirements(Call call) {
    var input = call.request().json();
    var needs = new ArrayList<Requirement>();
    input
        .path("RequestItems")
        .fieldNames()
        .forEachRemaining(table -> needs.add(need(call, call.operation().action(), table)));
    input
        .path("TransactItems")
        .forEach(
            item ->
                item.forEachEntry(
                    (verb, it) ->
                        needs.add(
                            need(
                                call,
                                IN_A_TRANSACTION.getOrDefault(verb, verb),
                                it.path("TableName").asText()))));
    return needs.isEmpty() ? List.of(Requirement.of(call, call.operation().resource())) : needs;
  }

  private static Requirement need(Call call, String action, String table) {
    return Requirement.of(call, "dynamodb:" + action, arn(call.account(), call.region(), table));
  }

  @Override
  public Reply answer(Call call) throws IOException {
    return switch (call.operation().action()) {
      case "ListTagsOfResource" -> allTags(call);
      case "TagResource" -> replaceTags(call);
      default -> moto.forward(call);
    };
  }

  /**
   * DynamoDB returns all tags at once, and the provider reads no further page. moto returns ten.
   */
  private Reply allTags(Call call) throws IOException {
    var first = moto.forward(call);
    var all = first.json();
    while (all.has("NextToken")) {
      JsonNode input = call.request().json().set("NextToken", all.remove("NextToken"));
      var page = moto.read(call.account(), withBody(call.request(), input)).json();
      all.withArrayProperty("Tags").addAll(page.withArrayProperty("Tags"));
      all.setAll(page.retain("NextToken"));
    }
    return first.succeeded() ? first.saying(all.toString()) : first;
  }

  /** moto would keep a tag's old value beside the new one, and it finds a page by its first key. */
  private Reply replaceTags(Call call) throws IOException {
    var input = call.request().json();
    var keys = input.putArray("TagKeys");
    input.path("Tags").forEach(it -> keys.add(it.path("Key").asText()));
    var untag = call.request().with("x-amz-target", "DynamoDB_20120810.UntagResource");
    var removal = moto.write(call.account(), withBody(untag, input));
    return removal.succeeded() ? moto.forward(call) : removal;
  }

  private static Request withBody(Request request, JsonNode input) {
    var body = ByteSource.wrap(input.toString().getBytes(UTF_8));
    return new Request(request.method(), request.target(), request.headers(), body);
  }

  private static String arn(String account, String region, String table) {
    return table.startsWith("arn:")
        ? table
        : new Scope(account, region).arn("dynamodb", "table/" + table);
  }
}
