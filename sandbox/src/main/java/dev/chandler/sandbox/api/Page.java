package dev.chandler.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.wire.Refused;
import java.util.List;

/** Splits listings into small pages, to expose a client that reads only the first page. */
public final class Page {
  private static final int SIZE = 20;

  private Page() {}

  /** A result with the items under {@code member}, paged by Marker and MaxRecords. */
  public static ObjectNode byMarker(JsonNode input, String member, List<?> items) {
    int size = input.path("MaxRecords").asInt(SIZE);
    if (size < SIZE || size > 100) {
      throw new Refused(400, "InvalidParameterValue", "MaxRecords must be between 20 and 100");
    }
    return cut(input, "Marker", SIZE, member, items, "InvalidParameterValue");
  }

  /** A result with the items under {@code member}, paged by NextToken and MaxResults. */
  public static ObjectNode byNextToken(JsonNode input, String member, List<?> items) {
    int size = Math.clamp(input.path("MaxResults").asInt(SIZE), 1, SIZE);
    return cut(input, "NextToken", size, member, items, "BadRequestException");
  }

  /** A result with the items under {@code member}, paged by NextToken alone. */
  public static ObjectNode ofSize(int size, JsonNode input, String member, List<?> items) {
    return cut(input, "NextToken", size, member, items, "InvalidParameterValue");
  }

  private static ObjectNode cut(
      JsonNode input, String token, int size, String member, List<?> items, String errorCode) {
    var given = input.path(token).asText();
    if (!given.matches("\\d{0,9}")) {
      throw new Refused(400, errorCode, "The " + token + " is not valid");
    }
    int start = Math.min(given.isEmpty() ? 0 : Integer.parseInt(given), items.size());
    int end = Math.min(start + size, items.size());
    var page = Trees.object();
    page.set(member, Trees.of(items.subList(start, end)));
    return end < items.size() ? page.put(token, Integer.toString(end)) : page;
  }
}
