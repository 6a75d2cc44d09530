package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.regex.Pattern;

/** Unity Catalog's paging. Pages are short, and an empty one follows the first. */
final class Pages {
  private static final int SIZE = 10;
  private static final Pattern TOKEN = Pattern.compile("(at|gap)-(\\d{1,9})");

  private Pages() {}

  static JsonNode visible(Call call, Securable.Type type, List<Securable> all) {
    return of(
        call, type.plural, all.stream().filter(call.rights()::sees).map(Securable::info).toList());
  }

  /** Returns one page, or all items if the request has no paging parameters. */
  static JsonNode of(Call call, String field, List<ObjectNode> all) {
    var reply = call.reply();
    var page = reply.putArray(field);
    var given = call.query("page_token");
    if (given.isEmpty() && call.query("max_results").isEmpty()) {
      page.addAll(all);
      return reply;
    }
    var token = TOKEN.matcher(given.isEmpty() ? "at-0" : given);
    if (!token.matches()) {
      throw Refusal.invalid("The page token is not valid.");
    }
    int start = Integer.parseInt(token.group(2));
    if (token.group(1).equals("gap")) {
      return reply.put("next_page_token", "at-" + start);
    }
    int asked = call.number("max_results", 0);
    int size = asked == 0 ? SIZE : Math.min(asked, SIZE);
    all.stream().skip(start).limit(size).forEach(page::add);
    int end = start + size;
    return end < all.size()
        ? reply.put("next_page_token", (start == 0 ? "gap-" : "at-") + end)
        : reply;
  }
}
