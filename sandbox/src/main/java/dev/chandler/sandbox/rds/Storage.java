package dev.chandler.sandbox.rds;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.rds.engine.Engine;
import dev.chandler.sandbox.wire.Refused;
import java.util.Map;

/** An instance's volume. Sizes are in GiB, and zero means that a setting is absent. */
record Storage(String type, int size, int iops, int throughput, int ceiling) {
  static final String SIZE = "AllocatedStorage";
  static final String CEILING = "MaxAllocatedStorage";
  private static final String TYPE = "StorageType";
  private static final String IOPS = "Iops";
  private static final String THROUGHPUT = "StorageThroughput";

  private static final Map<String, Integer> SMALLEST =
      Map.of("standard", 5, "gp2", 5, "gp3", 20, "io1", 100, "io2", 100);
  private static final int LARGEST = 65_536;

  /** From this size on, gp3 is striped over four volumes, and IOPS and throughput can be chosen. */
  private static final int STRIPED = 400;

  static Storage of(JsonNode attributes) {
    return new Storage(
        attributes.path(TYPE).asText(),
        attributes.path(SIZE).asInt(),
        attributes.path(IOPS).asInt(),
        attributes.path(THROUGHPUT).asInt(),
        attributes.path(CEILING).asInt());
  }

  void writeTo(ObjectNode attributes) {
    attributes
        .put(TYPE, type)
        .put(SIZE, size)
        .put(IOPS, iops)
        .put(THROUGHPUT, throughput)
        .put(CEILING, ceiling);
  }

  /** Returns the storage with a request's changes applied, or throws if they are invalid. */
  Storage changedBy(JsonNode input, Engine engine) {
    var asked = of(input);
    var nextType =
        input.path(TYPE).asText(type.isEmpty() ? (asked.iops > 0 ? "io1" : "gp2") : type);
    var nextSize = input.path(SIZE).asInt(size);
    var smallest = SMALLEST.get(nextType);
    if (smallest == null) {
      throw Refusals.invalid("Invalid storage type: " + nextType);
    }
    if (nextSize < smallest || nextSize > LARGEST) {
      throw Refusals.combination(
          "Invalid storage size for engine name %s and storage type %s: %d"
              .formatted(engine.id(), nextType, nextSize));
    }
    var sameType = nextType.equals(type);
    var kept =
        new Storage(
            nextType,
            nextSize,
            sameType ? iops : 0,
            sameType ? throughput : 0,
            ceiling(input, nextSize));
    return kept.withSpeed(asked.iops, asked.throughput, engine);
  }

  /** Returns the storage after autoscaling has grown it to the given size. */
  Storage grownTo(int next, Engine engine) {
    return new Storage(type, next, iops, throughput, ceiling).withSpeed(0, 0, engine);
  }

  private int ceiling(JsonNode input, int nextSize) {
    var next = input.path(CEILING).asInt(ceiling);
    var turnsOff = input.has(CEILING) && size > 0 && next == nextSize;
    if (next == 0 || turnsOff) {
      return 0;
    }
    if ((next != ceiling || nextSize != size) && next <= nextSize) {
      throw Refusals.combination("Max storage size must be greater than storage size");
    }
    if (next != ceiling && next * 10L < nextSize * 11L) {
      throw Refusals.combination(
          "The maximum allocated storage must be increased by at least 10 percent.");
    }
    return next;
  }

  private Storage withSpeed(int askedIops, int askedThroughput, Engine engine) {
    if (askedThroughput > 0 && !type.equals("gp3")) {
      throw Refusals.combination(
          "You can't specify storage throughput for storage type " + type + ".");
    }
    return switch (type) {
      case "gp3" -> gp3(askedIops, askedThroughput, engine);
      case "io1", "io2" -> {
        var next = askedIops > 0 ? askedIops : iops;
        if (next < 1000 || next > 256_000) {
          throw invalidIops(next, engine);
        }
        yield new Storage(type, size, next, 0, ceiling);
      }
      default -> {
        if (askedIops > 0) {
          throw Refusals.combination("You can't specify IOPS for storage type " + type + ".");
        }
        yield this;
      }
    };
  }

  private Storage gp3(int askedIops, int askedThroughput, Engine engine) {
    if (size < STRIPED) {
      if (askedIops > 0 || askedThroughput > 0) {
        throw Refusals.combination(
            "You can't specify IOPS or storage throughput for engine %s and a storage size less than %d."
                .formatted(engine.id(), STRIPED));
      }
      return new Storage(type, size, 3000, 125, ceiling);
    }
    var nextIops = askedIops > 0 ? askedIops : Math.max(iops, 12_000);
    var nextThroughput = askedThroughput > 0 ? askedThroughput : Math.max(throughput, 500);
    if (nextIops < 12_000 || nextIops > 64_000) {
      throw invalidIops(nextIops, engine);
    }
    if (nextThroughput < 500 || nextThroughput > 4000) {
      throw Refusals.combination(
          "Invalid storage throughput for engine name %s and storage type gp3: %d"
              .formatted(engine.id(), nextThroughput));
    }
    return new Storage(type, size, nextIops, nextThroughput, ceiling);
  }

  private Refused invalidIops(int value, Engine engine) {
    return Refusals.combination(
        "Invalid iops value for engine name %s and storage type %s: %d"
            .formatted(engine.id(), type, value));
  }
}
