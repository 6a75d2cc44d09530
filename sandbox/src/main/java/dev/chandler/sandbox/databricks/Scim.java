package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An account's SCIM routes for one type of principal. */
record Scim(Principal.Type type) {
  private static final Pattern FILTER = Pattern.compile("(\\w+) eq (?:\"(.*)\"|'(.*)'|(\\S+))");
  private static final Pattern ONE_MEMBER = Pattern.compile("members\\[value eq \"(.*)\"]");
  private static final int PAGE = 100;

  JsonNode create(Call call) {
    var principals = call.account().principals();
    var name = type == Principal.Type.SERVICE ? call.account().newId() : call.text(type.nameField);
    if (name.isBlank()) {
      throw Refusal.scim(400, "invalidValue", type.nameField + " is required.");
    }
    if (principals.named(name).isPresent()) {
      throw Refusal.scim(409, "uniqueness", "A principal named " + name + " already exists.");
    }
    if (type == Principal.Type.GROUP && Principals.WORKSPACE_LOCAL.contains(name)) {
      throw Refusal.scim(400, "invalidValue", "The group name " + name + " is reserved.");
    }
    var members = members(call, call.body().path("members").findValuesAsText("value"));
    var made = principals.add(type, name);
    call.copy(made.info(), "displayName", "externalId", "roles");
    members.forEach(it -> principals.setMember(made, it, true));
    return view(call, made);
  }

  JsonNode get(Call call) {
    return view(call, find(call));
  }

  /** Lists the principals. Groups are listed without their members. */
  JsonNode list(Call call) {
    var found =
        call.account()
            .principals()
            .all(type)
            .map(Principal::info)
            .filter(filter(call.query("filter")))
            .toList();
    int start = Math.max(1, call.number("startIndex", 1));
    var page =
        found.stream().skip(start - 1L).limit(Math.min(PAGE, call.number("count", PAGE))).toList();
    var reply =
        call.reply()
            .put("totalResults", found.size())
            .put("startIndex", start)
            .put("itemsPerPage", page.size());
    reply.putArray("Resources").addAll(page);
    return reply;
  }

  JsonNode patch(Call call) {
    var principal = find(call);
    if (call.body().path("schemas").isEmpty() || call.body().path("Operations").isEmpty()) {
      throw Refusal.scim(400, "invalidSyntax", "A patch needs schemas and Operations.");
    }
    // Every operation is validated before any is carried out.
    call.body()
        .path("Operations")
        .valueStream()
        .map(it -> edit(call, principal, it))
        .toList()
        .forEach(Runnable::run);
    return call.reply();
  }

  JsonNode delete(Call call) {
    call.account().principals().remove(changeable(find(call)));
    return call.reply();
  }

  private Runnable edit(Call call, Principal principal, JsonNode operation) {
    var op = operation.path("op").asText().toLowerCase(Locale.ROOT);
    var path = operation.path("path").asText("");
    var value = operation.path("value");
    if (!List.of("add", "remove", "replace").contains(op)) {
      throw Refusal.scim(400, "invalidSyntax", "There is no operation '" + op + "'.");
    }
    if (type == Principal.Type.GROUP && (path.startsWith("members") || value.has("members"))) {
      return editMembers(call, changeable(principal), op, path, value);
    }
    if (path.equals(type.nameField)
        || !List.of("displayName", "externalId", "active", "roles").contains(path)) {
      throw Refusal.scim(400, "invalidPath", "The path '" + path + "' cannot be patched.");
    }
    return op.equals("remove")
        ? () -> principal.info().remove(path)
        : () -> principal.info().set(path, value);
  }

  private static Runnable editMembers(
      Call call, Principal group, String op, String path, JsonNode value) {
    var principals = call.account().principals();
    var one = ONE_MEMBER.matcher(path);
    var ids = one.matches() ? List.of(one.group(1)) : value.findValuesAsText("value");
    if (op.equals("remove")) {
      return () ->
          principals
              .all()
              .filter(it -> ids.isEmpty() || ids.contains(it.id()))
              .forEach(it -> principals.setMember(group, it, false));
    }
    var named = members(call, ids);
    return () ->
        principals
            .all()
            .filter(it -> op.equals("replace") || named.contains(it))
            .forEach(it -> principals.setMember(group, it, named.contains(it)));
  }

  private static List<Principal> members(Call call, List<String> ids) {
    return ids.stream()
        .map(
            id ->
                call.account()
                    .principals()
                    .withId(id)
                    .orElseThrow(
                        () ->
                            Refusal.scim(
                                400, "invalidValue", "There is no principal with id " + id + ".")))
        .toList();
  }

  private static Principal changeable(Principal principal) {
    if (principal.name().equals(Principals.EVERYONE)) {
      throw Refusal.scim(400, "mutability", "A system group cannot be changed.");
    }
    return principal;
  }

  private static Predicate<ObjectNode> filter(String text) {
    if (text.isEmpty()) {
      return _ -> true;
    }
    var filter = FILTER.matcher(text);
    if (!filter.matches()) {
      throw Refusal.scim(400, "invalidFilter", "The filter is not supported: " + text);
    }
    var wanted =
        Stream.of(filter.group(2), filter.group(3), filter.group(4))
            .filter(it -> it != null)
            .findFirst()
            .orElseThrow()
            .replaceAll("\\\\(.)", "$1");
    return it -> it.path(filter.group(1)).asText().equalsIgnoreCase(wanted);
  }

  private Principal find(Call call) {
    return call.account()
        .principals()
        .withId(call.last())
        .filter(it -> it.type() == type)
        .orElseThrow(
            () ->
                Refusal.scim(404, "", "Nothing in " + type.path + " has id " + call.last() + "."));
  }

  /** Returns a principal's SCIM form. A group without members has no {@code members} field. */
  private JsonNode view(Call call, Principal principal) {
    var view = principal.info().deepCopy();
    var principals = call.account().principals();
    principals
        .all()
        .filter(it -> type == Principal.Type.GROUP && principals.isMember(principal, it))
        .forEach(
            it ->
                view.withArrayProperty("members")
                    .addObject()
                    .put("value", it.id())
                    .put("display", it.label())
                    .put("$ref", it.type().path + "/" + it.id()));
    return view;
  }
}
