package dev.chandler.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.xml.XmlEscapers;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** AWS's query protocol: requests are form parameters, and replies are XML. */
record QueryProtocol(JsonNode model) implements Protocol {
  @Override
  public Optional<String> action(Request request) {
    return Optional.ofNullable(request.parameters().get("Action"))
        .filter(model.path("operations")::has);
  }

  @Override
  public ObjectNode read(Request request, String action, Shape input) {
    return structure(new TreeMap<>(request.parameters()), "", input);
  }

  private static ObjectNode structure(TreeMap<String, String> form, String prefix, Shape shape) {
    var structure = JsonNodeFactory.instance.objectNode();
    shape
        .members()
        .forEach(
            (name, member) -> {
              var key = prefix + member.wireName(name);
              if (mentions(form, key)) {
                structure.set(name, value(form, key, member));
              }
            });
    return structure;
  }

  private static JsonNode value(TreeMap<String, String> form, String key, Shape shape) {
    return switch (shape.type()) {
      case "structure" -> structure(form, key + ".", shape);
      case "list" -> {
        var list = JsonNodeFactory.instance.arrayNode();
        var member = shape.part("member");
        // For a list's items, AWS accepts "member" as well as the name in the model.
        for (var item : List.of(member.wireName("member"), "member")) {
          var prefix = key + "." + item + ".";
          while (mentions(form, prefix + (list.size() + 1))) {
            list.add(value(form, prefix + (list.size() + 1), member));
          }
        }
        yield list;
      }
      case "map" -> {
        var map = JsonNodeFactory.instance.objectNode();
        var name = "." + shape.part("key").wireName("key");
        var item = shape.part("value");
        for (int i = 1; form.containsKey(key + ".entry." + i + name); i++) {
          var entry = key + ".entry." + i;
          map.set(form.get(entry + name), value(form, entry + "." + item.wireName("value"), item));
        }
        yield map;
      }
      default -> shape.parse(form.getOrDefault(key, ""));
    };
  }

  private static boolean mentions(TreeMap<String, String> form, String key) {
    var next = form.ceilingKey(key + ".");
    return form.containsKey(key) || (next != null && next.startsWith(key + "."));
  }

  @Override
  public Reply write(String action, Shape output, JsonNode result) {
    var wrapper = output.trait("resultWrapper").asText();
    var body = wrapper.isEmpty() ? "" : element(wrapper, content(output, result));
    return document(200, action + "Response", body + element("ResponseMetadata", requestId()));
  }

  private static String content(Shape shape, JsonNode value) {
    var xml = new StringBuilder();
    switch (shape.type()) {
      case "structure" ->
          shape.forEachIn(
              value,
              (name, member, it) ->
                  xml.append(element(member.wireName(name), content(member, it))));
      case "list" -> {
        var member = shape.part("member");
        value.forEach(it -> xml.append(element(member.wireName("member"), content(member, it))));
      }
      case "map" -> {
        for (var entry : value.properties()) {
          var pair =
              element("key", escape(entry.getKey()))
                  + element("value", content(shape.part("value"), entry.getValue()));
          xml.append(element("entry", pair));
        }
      }
      default -> xml.append(escape(value.asText()));
    }
    return xml.toString();
  }

  @Override
  public Reply error(Refused refused) {
    var error =
        element("Type", refused.status() < 500 ? "Sender" : "Receiver")
            + element("Code", refused.code())
            + element("Message", escape(refused.words()));
    return document(refused.status(), "ErrorResponse", element("Error", error) + requestId());
  }

  @Override
  public Refused invalid(String message) {
    return new Refused(400, "InvalidParameterValue", message);
  }

  private Reply document(int status, String root, String content) {
    var namespace = model.at("/metadata/xmlNamespace").asText();
    return Reply.of(
        status, "text/xml", "<%s xmlns=\"%s\">%s</%s>".formatted(root, namespace, content, root));
  }

  private static String requestId() {
    return element("RequestId", UUID.randomUUID().toString());
  }

  private static String element(String name, String content) {
    return "<" + name + ">" + content + "</" + name + ">";
  }

  private static String escape(String text) {
    return XmlEscapers.xmlContentEscaper().escape(text);
  }
}
