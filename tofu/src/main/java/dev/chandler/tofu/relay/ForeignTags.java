package dev.chandler.tofu.relay;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.chandler.tofu.VisibleTags;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.msgpack.core.MessagePack;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

/**
 * Removes the tags that others have set from a provider's replies. The provider deletes only tags
 * that it finds in state, so the hidden tags stay on a resource of any type, in OpenTofu modules
 * too.
 */
record ForeignTags(VisibleTags filter) {
  private static final int CURRENT_STATE = 2;
  private static final int PLANNED_STATE = 3;
  private static final int NEW_STATE = 1;
  private static final int MSGPACK = 1;

  ByteString hideIn(String method, ByteString request, ByteString reply) {
    if (filter.attributes().isEmpty() || !(method.equals(Rpc.READ) || method.equals(Rpc.APPLY))) {
      return reply;
    }
    try {
      var whole = UnknownFieldSet.parseFrom(reply);
      var found = attributes(whole, NEW_STATE);
      var known =
          attributes(
              UnknownFieldSet.parseFrom(request),
              method.equals(Rpc.READ) ? CURRENT_STATE : PLANNED_STATE);
      var shown = new LinkedHashMap<>(found);
      for (var name : filter.attributes()) {
        var key = ValueFactory.newString(name);
        shown.computeIfPresent(
            key, (_, tags) -> own(tags, known.getOrDefault(key, ValueFactory.newNil())));
      }
      return shown.equals(found)
          ? reply
          : with(
              whole, NEW_STATE, with(UnknownFieldSet.getDefaultInstance(), MSGPACK, packed(shown)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Keeps only Chandler's tags. If the plan does not know the tags yet, {@code known} is neither a
   * map nor nil, and every tag counts as Chandler's.
   */
  private Value own(Value tags, Value known) {
    if (!tags.isMapValue() || !(known.isMapValue() || known.isNilValue())) {
      return tags;
    }
    var keys = known.isNilValue() ? Set.<Value>of() : Set.copyOf(known.asMapValue().keySet());
    var kept = new LinkedHashMap<Value, Value>();
    tags.asMapValue().entrySet().stream()
        .filter(
            it ->
                keys.contains(it.getKey())
                    || filter.always().contains(it.getKey().toString())
                    || (keys.isEmpty() && filter.wanted().contains(it.getKey().toString())))
        .forEach(it -> kept.put(it.getKey(), it.getValue()));
    if (kept.size() == tags.asMapValue().size()) {
      return tags;
    }
    return kept.isEmpty() && known.isNilValue() ? known : ValueFactory.newMap(kept);
  }

  private static Map<Value, Value> attributes(UnknownFieldSet message, int field)
      throws IOException {
    var attributes = new LinkedHashMap<Value, Value>();
    for (var state : message.getField(field).getLengthDelimitedList()) {
      for (var bytes :
          UnknownFieldSet.parseFrom(state).getField(MSGPACK).getLengthDelimitedList()) {
        try (var in = MessagePack.newDefaultUnpacker(bytes.toByteArray())) {
          var value = in.unpackValue();
          if (value.isMapValue()) {
            value.asMapValue().entrySet().forEach(it -> attributes.put(it.getKey(), it.getValue()));
          }
        }
      }
    }
    return attributes;
  }

  private static ByteString packed(Map<Value, Value> attributes) throws IOException {
    try (var out = MessagePack.newDefaultBufferPacker()) {
      out.packValue(ValueFactory.newMap(attributes));
      return ByteString.copyFrom(out.toByteArray());
    }
  }

  private static ByteString with(UnknownFieldSet message, int field, ByteString value) {
    return message.toBuilder()
        .clearField(field)
        .addField(field, UnknownFieldSet.Field.newBuilder().addLengthDelimited(value).build())
        .build()
        .toByteString();
  }
}
