package dev.chandler.tofu.relay;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads and trims a provider's replies by field number, with no generated classes. */
final class Replies {
  /**
   * The fields of GetSchema's reply that map a type to its schema, each with the prefix that such a
   * type has in an address.
   */
  private static final Map<Integer, String> TYPE_MAPS = Map.of(2, "", 3, "data.", 8, "ephemeral.");

  /** The fields of GetSchema's reply for list resources and actions, which are dropped. */
  private static final List<Integer> OTHER_MAPS = List.of(9, 11);

  static final int SCHEMA_DIAGNOSTICS = 4;
  static final int PREPARE_DIAGNOSTICS = 2;
  static final int CONFIGURE_DIAGNOSTICS = 1;

  private static final int MAP_KEY = 1;
  private static final int SEVERITY = 1;
  private static final long ERROR = 1;

  private Replies() {}

  /**
   * Returns the schema with only these types. An ordinary OpenTofu run spends most of its time
   * decoding the other types.
   */
  static ByteString trimSchema(ByteString schema, Set<String> types) {
    var whole = fields(schema);
    var trimmed = whole.toBuilder();
    TYPE_MAPS.forEach(
        (field, mode) -> {
          var kept = UnknownFieldSet.Field.newBuilder();
          for (var entry : whole.getField(field).getLengthDelimitedList()) {
            if (types.contains(
                mode
                    + fields(entry)
                        .getField(MAP_KEY)
                        .getLengthDelimitedList()
                        .getFirst()
                        .toStringUtf8())) {
              kept.addLengthDelimited(entry);
            }
          }
          trimmed.clearField(field).addField(field, kept.build());
        });
    OTHER_MAPS.forEach(trimmed::clearField);
    return trimmed.build().toByteString();
  }

  /** Errors arrive as diagnostics inside a successful reply. */
  static boolean hasError(ByteString reply, int diagnosticsField) {
    return fields(reply).getField(diagnosticsField).getLengthDelimitedList().stream()
        .anyMatch(
            diagnostic -> fields(diagnostic).getField(SEVERITY).getVarintList().contains(ERROR));
  }

  private static UnknownFieldSet fields(ByteString message) {
    try {
      return UnknownFieldSet.parseFrom(message);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }
}
